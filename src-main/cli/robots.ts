import { parseStartUrl } from '../../src-shared/start-url';
import { productToken, RobotsFile, robotsText } from '../crawl/robots-file';
import { readInput } from './context';
import { print, printable } from './terminal';

export async function robots(urls: string[], flags: { file: string; agent: string }): Promise<void> {
  const file = new RobotsFile(robotsText(await readInput(flags.file)));
  const lines = urls.map((typed) => {
    const { url } = parseStartUrl(typed.startsWith('/') ? `https://any.invalid${typed}` : typed);
    const { allowed, rule } = file.verdict(url, productToken(flags.agent));
    const deciding = rule
      ? `${rule.allow ? 'Allow' : 'Disallow'}: ${rule.pattern} (line ${rule.line})`
      : 'no rule applies';
    return `${[allowed ? 'allowed' : 'blocked', typed, deciding].map(printable).join('\t')}\n`;
  });
  await print(lines);
}
