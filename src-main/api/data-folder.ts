import envPaths from 'env-paths';
import { join } from 'node:path';

/** The one database that the desktop app and the command line share. */
export const defaultDatabase = (): string => join(envPaths('Silkmap', { suffix: '' }).data, 'crawls.db');
