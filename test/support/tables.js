import { TABLES } from '../../src-shared/tables';
import { crawl } from './silkmap';

/** Crawls a site, and gives short ways to read its tables. In the results, URLs on the site are written as paths. */
export async function crawlTables(site, settings) {
  const { engine, session } = await crawl(site, { external: false, ...settings });
  const local = (value) => JSON.parse(JSON.stringify(value).replaceAll(`${site.origin}/`, '/'));
  const call = async (name, input) => local(await engine.call(name, { sessionId: session.id, ...input }));
  const queryOf = (table, more) => ({ sessionId: session.id, table, ...more });
  const rows = async (table, more, columns = Object.keys(TABLES[table].columns)) =>
    local((await engine.call('listRows', { query: queryOf(table, more), columns, limit: 5000 })).rows);
  return {
    engine,
    session,
    call,
    queryOf,
    rows,
    /** One column of the rows. */
    values: async (table, column, more) => (await rows(table, more, [column])).map((row) => row[column]),
    /** An object from one column of each row to another. */
    pairs: async (table, key, value, more) =>
      Object.fromEntries((await rows(table, more, [key, value])).map((row) => [row[key], row[value]])),
    idOf: async (path) => (await rows('pages', {}, ['url', 'page_id'])).find(({ url }) => url === path).page_id,
  };
}

export async function exported(engine, request) {
  const { id } = await engine.call('prepareExport', request);
  const { fileName, chunks } = engine.openExport(id);
  return { fileName, bytes: Buffer.concat(await Array.fromAsync(chunks, (chunk) => Buffer.from(chunk))) };
}
