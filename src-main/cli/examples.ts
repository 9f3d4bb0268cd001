import type { Command } from 'commander';

/** By command, with '' for the program itself. */
export const EXAMPLES: Record<string, string[]> = {
  '': ['crawl example.com', 'report fixes', 'report broken-links --output broken.xlsx', 'serve'],
  crawl: [
    'crawl example.com --max-pages 500',
    'crawl example.com --scope domain --delay 1s --exclude "/search"',
    'crawl --mode list --seeds-file urls.csv',
    'crawl example.com --speed fast',
    'crawl example.com --config silkmap.yaml --fail-on high',
  ],
  resume: ['resume', 'resume 3 --auth user:password'],
  retry: ['retry 3'],
  analyse: ['analyse 3'],
  sessions: ['sessions --db client.db'],
  delete: ['delete 3'],
  audit: ['audit --fail-on high'],
  ticket: ['ticket 1'],
  verify: ['verify 1', 'verify 3f9a1c20be --project example.com --sample 50', 'verify all --sample 20'],
  accept: ['accept 4 --note "The old press releases stay as they are"'],
  compare: ['compare', 'compare 3 7 --fail-on high', 'compare 3 7 --map "/blog/ => /news/" --output changes.xlsx'],
  'check-migration': [
    'check-migration redirects.xlsx --output result.xlsx',
    'check-migration --from 3 --map "old.example => new.example"',
  ],
  'client-report': ['client-report --output audit.pdf', 'client-report --format csv'],
  'edit-report': ['edit-report --exclude 7 --priority 3=high --note "3=We can do this for you"'],
  'site-map': ['site-map --by folders', 'site-map --colour type --output map.svg'],
  'link-flow': ['link-flow --by folder'],
  report: [
    'report pages --where "status_code>=400"',
    'report pages --where "title empty || h1 empty" --columns url,title,h1',
    'report pages --preset titles/duplicate',
    'report pages --search blog --sort -response_time_s --output slow.csv',
    'report internal-links --where "target_url starts /shop/" --format jsonl',
  ],
  'ai-crawlers': ['ai-crawlers --fetch', 'ai-crawlers --by folder --output crawlers.csv'],
  schedule: [
    'schedule add example.com --cron "0 6 * * *" --keep 30 --from-env slack=SLACK_WEBHOOK',
    'schedule add example.com --cron "*/10 * * * *" --top 20 --page /checkout --notify',
    'schedule run-due',
  ],
  mcp: ['mcp --project example.com --allow-crawl'],
  worker: ['worker --queue redis://queue.example.com'],
  sitemap: ['sitemap --output public'],
  extract: ['extract --extract "Price = css: .price"'],
  robots: ['robots --file robots.txt --agent Googlebot /cart /blog/'],
  serve: ['serve', 'serve --host 0.0.0.0 --config silkmap.yaml'],
  keys: ['keys', 'keys create Dashboard --project example.com', 'keys revoke 1'],
  backup: ['backup nightly.db'],
  restore: ['restore nightly.db'],
  export: ['export --session 3 --output shop.db'],
  import: ['import shop.db --project Shop'],
  'example-config': ['example-config > silkmap.yaml'],
};

export function addExamples(program: Command): void {
  for (const command of [program, ...program.commands]) {
    const lines = EXAMPLES[command === program ? '' : command.name()]?.map((words) => `  silkmap ${words}`);
    if (lines) command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`);
  }
}
