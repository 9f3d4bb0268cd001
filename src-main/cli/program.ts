import { Command } from 'commander';
import { version } from '../../package.json';
import { SilkmapError } from '../../src-shared/errors';
import { ROBOTS_TOKEN } from '../../src-shared/robots';
import { SECRET_KEYS } from '../../src-shared/settings';
import { addAuditCommands, failOnOption } from './audit';
import type { Context } from './context';
import { crawl, resume, retry, type CrawlFlags, type ResumeFlags } from './crawl';
import { addExtractCommand } from './extract';
import { repeatable, settingOptions, wholeNumber } from './flags';
import { addReportCommands } from './report';
import { robots } from './robots';
import { serve } from './serve';
import { analyse, remove, sessions } from './sessions';
import { say } from './terminal';
import { update } from './update';

const sessionId = wholeNumber('A session id', 1);

function databasePath(path: string): string {
  if (!path.trim()) throw new SilkmapError('usage', '--db needs a file name.');
  return path;
}

export function createProgram(buildFolder: string): Command {
  const program = new Command('silkmap')
    .description('Silkmap, an SEO crawler.')
    .version(version)
    .option('--db <FILE>', 'The database. Default: crawls.db in your data folder', databasePath)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (text) =>
        say(
          text
            .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
            // The value of a mistyped option may be a secret.
            .replace(/^(Unknown option '--[\w-]+)=.*'/, "$1'")
            .trim()
            .replaceAll('\n', ' '),
        ),
    })
    .exitOverride();
  const context = (): Context => ({ buildFolder, database: program.opts<{ db?: string }>().db });
  const command = (name: string, description: string) => program.command(name).description(description);

  const crawlCommand = command('crawl', 'Crawl a site.')
    .argument('[URL...]', 'Where to start, such as example.com.')
    .option('--seed <URL>', 'Another start URL. May be repeated.', repeatable)
    .option('--seeds-file <FILE>', 'Start URLs from a text or CSV file.')
    .option('--project <NAME>', "The project to keep it in. Default: that of the site's last crawl")
    .addOption(failOnOption())
    .action((urls: string[], flags: CrawlFlags) => crawl(context(), urls, flags));
  for (const option of settingOptions()) crawlCommand.addOption(option);

  const resumeCommand = command('resume', 'Go on with a stopped or interrupted crawl.')
    .argument('[ID]', 'Default: the newest unfinished session', sessionId)
    .addOption(failOnOption())
    .action((id: number | undefined, flags: ResumeFlags) => resume(context(), id, flags));
  const retryCommand = command('retry', 'Request again the URLs that failed.')
    .argument('[ID]', 'Default: the newest session', sessionId)
    .addOption(failOnOption())
    .action((id: number | undefined, flags: ResumeFlags) => retry(context(), id, flags));
  for (const each of [resumeCommand, retryCommand])
    for (const option of settingOptions(SECRET_KEYS)) each.addOption(option);
  command('analyse', 'Work out depth, inlinks, PageRank and the audit for a stopped crawl.')
    .alias('analyze')
    .argument('[ID]', 'Default: the newest session', sessionId)
    .action((id?: number) => analyse(context(), id));
  command('sessions', 'List the crawls.').action(() => sessions(context()));
  command('delete', 'Delete a crawl and all that it stored.')
    .argument('<ID>', 'The session', sessionId)
    .action((id: number) => remove(context(), id));

  addAuditCommands(program, context);
  addReportCommands(program, context);
  addExtractCommand(program, context);

  command('robots', 'Test URLs against a robots.txt file.')
    .argument('<URL...>', 'URLs or paths')
    .requiredOption('--file <FILE>', 'The robots.txt')
    .option('--agent <TOKEN>', 'The crawler, such as Googlebot', ROBOTS_TOKEN)
    .action(robots);

  command('serve', "Serve Silkmap's window to a browser on this computer.")
    .option('--port <N>', 'The port; 0 takes any free one', wholeNumber('--port', 0, 65_535), 8899)
    .action((flags: { port: number }) => serve(context(), flags));
  command('update', 'Say whether there is a newer Silkmap, and how to get it.').action(() => update(context()));
  return program;
}
