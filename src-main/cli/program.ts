import { Command } from 'commander';
import { version } from '../../package.json';
import { fieldsOf, LIMIT_SETTINGS, type Config } from '../../src-shared/settings/config';
import { SilkmapError } from '../../src-shared/errors';
import { ROBOTS_TOKEN } from '../../src-shared/crawl/robots';
import { PACE_KEYS, SECRET_KEYS } from '../../src-shared/settings';
import { limitThreads } from '../config/thread-limits';
import { addAiCrawlersCommand } from './ai-crawlers';
import { addAuditCommands, failOnOption } from './audit';
import { addClientReportCommands } from './client-report';
import { addCompareCommand } from './compare';
import type { Context } from './context';
import { crawl, resume, retry, type CrawlFlags, type ResumeFlags } from './crawl';
import { addDatabaseCommands, showMigrationsInTerminal } from './database';
import { addExamples } from './examples';
import { addExtractCommand } from './extract';
import { optionsFor, repeatable, settingOptions, valuesFrom, wholeNumber, type Flags } from './flags';
import { addKeyCommands } from './keys';
import { mcp, type McpFlags } from './mcp';
import { addMigrationCommand } from './migration';
import { addReportCommands } from './report';
import { addScheduleCommands } from './schedule';
import { addSegmentCommands } from './segments';
import { robots } from './robots';
import { seedsOptions } from './seeds-file';
import { serve } from './serve';
import { analyse, pin, remove, sessions } from './sessions';
import { addStructureCommands } from './structure';
import { print, say } from './terminal';
import { update } from './update';
import { addVerifyCommands } from './verify';
import { addTrafficCommands } from './traffic';
import { addContentCommands } from './content';
import { addMapRedirectsCommand } from './map-redirects';
import { addRehearseCommand } from './rehearse';
import { addWorkerCommand } from './worker';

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
    .option('--config <FILE>', 'A YAML file of settings. SILKMAP_ variables override it, and flags override both')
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
  for (const option of fieldsOf('limits').flatMap((each) => optionsFor(...each))) program.addOption(option);

  let config: Config = { database: {}, server: {}, limits: {}, crawler: {} };
  program.hook('preAction', async () => {
    showMigrationsInTerminal();
    const flags = program.opts<Flags & { config?: string }>();
    // Loaded only if need be, since the YAML library would slow every start.
    if (flags.config !== undefined || Object.keys(process.env).some((name) => /^SILKMAP_/i.test(name)))
      config = await (await import('../config/load')).loadConfig(flags.config, process.env);
    limitThreads({ ...config.limits, ...valuesFrom(LIMIT_SETTINGS, flags) });
  });
  const context = (): Context => ({
    buildFolder,
    config,
    database: program.opts<{ db?: string }>().db ?? config.database.path,
  });
  const command = (name: string, description: string) => program.command(name).description(description);

  const crawlCommand = command('crawl', 'Crawl a site.')
    .argument('[URL...]', 'Where to start, such as example.com.')
    .option('--seed <URL>', 'Another start URL. May be repeated.', repeatable)
    .option('--project <NAME>', "The project to keep it in. Default: that of the site's last crawl")
    .addOption(failOnOption())
    .action((urls: string[], flags: CrawlFlags) => crawl(context(), urls, flags));
  for (const option of [...seedsOptions(), ...settingOptions()]) crawlCommand.addOption(option);

  const resumeCommand = command('resume', 'Go on with a stopped or interrupted crawl.')
    .argument('[ID]', 'Default: the newest unfinished session', sessionId)
    .addOption(failOnOption())
    .action((id: number | undefined, flags: ResumeFlags) => resume(context(), id, flags));
  const retryCommand = command('retry', 'Request again the URLs that failed.')
    .argument('[ID]', 'Default: the newest session', sessionId)
    .addOption(failOnOption())
    .action((id: number | undefined, flags: ResumeFlags) => retry(context(), id, flags));
  for (const each of [resumeCommand, retryCommand])
    for (const option of settingOptions([...PACE_KEYS, ...SECRET_KEYS])) each.addOption(option);
  command('analyse', 'Work out depth, inlinks, PageRank and the audit for a stopped crawl, or audit any crawl again.')
    .alias('analyze')
    .argument('[ID]', 'Default: the newest session', sessionId)
    .action((id?: number) => analyse(context(), id));
  command('sessions', 'List the crawls.').action(() => sessions(context()));
  command('delete', 'Delete a crawl and all that it stored.')
    .argument('<ID>', 'The session', sessionId)
    .action((id: number) => remove(context(), id));
  command('pin', 'Keep a scheduled crawl from being removed.')
    .argument('<ID>', 'The session', sessionId)
    .option('--undo', 'Let its schedule remove it again')
    .action((id: number, { undo }: { undo?: true }) => pin(context(), id, !undo));

  addAuditCommands(program, context);
  addClientReportCommands(program, context);
  addStructureCommands(program, context);
  addContentCommands(program, context);
  addMapRedirectsCommand(program, context);
  addRehearseCommand(program, context);
  addSegmentCommands(program, context);
  addTrafficCommands(program, context);
  addVerifyCommands(program, context);
  addCompareCommand(program, context);
  addMigrationCommand(program, context);
  addReportCommands(program, context);
  addExtractCommand(program, context);
  addAiCrawlersCommand(program, context);
  addScheduleCommands(program, context);
  addWorkerCommand(program, context);

  command('robots', 'Test URLs against a robots.txt file.')
    .argument('<URL...>', 'URLs or paths')
    .requiredOption('--file <FILE>', 'The robots.txt')
    .option('--agent <TOKEN>', 'The crawler, such as Googlebot', ROBOTS_TOKEN)
    .action(robots);

  const serveCommand = command('serve', 'Serve the REST API, and the window to a browser on this computer.').action(
    (flags: Flags) => serve(context(), flags),
  );
  // Any user of a machine can read a flag, so the password has none.
  for (const [key, field] of fieldsOf('server'))
    if (!field.isSecret) for (const option of optionsFor(key, field)) serveCommand.addOption(option);
  command('mcp', 'Serve the Model Context Protocol to an AI assistant, over standard input and output.')
    .option('--project <NAME>', 'Show it only this project')
    .option('--allow-crawl', 'Let it crawl, and verify fixes. Without this it can only read')
    .action((flags: McpFlags) => mcp(context(), flags));
  addKeyCommands(program, context);
  addDatabaseCommands(program, context);
  command('example-config', 'Print a configuration file that explains every key.').action(async () =>
    print([(await import('../config/example')).exampleConfig()]),
  );
  command('update', 'Say whether there is a newer Silkmap, and how to get it.').action(() => update(context()));
  addExamples(program);
  return program;
}
