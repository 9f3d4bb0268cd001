import { join } from 'node:path';
import { serve as startServer } from '../server/serve';
import { withEngine, type Context } from './context';
import { interrupted, print, say } from './terminal';

export const serve = (context: Context, { port }: { port: number }): Promise<void> =>
  withEngine(context, 'create', async (engine) => {
    const stopWanted = interrupted();
    const server = await startServer(engine, {
      port,
      uiFolder: join(context.buildFolder, '../renderer'),
      onNewLink: (link) => say(`That link is now used up. For another browser: ${link}`),
    });
    say('Silkmap is running; press Ctrl-C to stop it. Open this link, which works once:');
    await print([`${server.link}\n`]);
    await stopWanted;
    server.close();
  });
