/** All of a serialised http(s) URL after its host. Cut from the text, because `pathname + search` drops a bare "?". */
export const requestPath = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));
