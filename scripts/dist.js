// Builds this system's installers into release/. It uploads nothing.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

/** What electron-builder.yml cannot say, because it depends on package.json or on the environment. */
export function releaseConfig({ releases }, env) {
  if (releases && !releases.startsWith('https://'))
    throw new Error(`"releases" in package.json must be an https address, and is ${releases}.`);
  const page = releases?.replace(/\/$/, '');
  return {
    // GitHub's file servers answer one byte range at a time.
    ...(page && { publish: { provider: 'generic', url: `${page}/latest/download`, useMultipleRangeRequest: false } }),
    // A deb is not built without a home page.
    extraMetadata: { homepage: page || 'about:blank' },
    // A certificate that was given but cannot be used must not pass as an unsigned build.
    mac: { forceCodeSigning: Boolean(env.CSC_LINK || env.CSC_NAME) },
    win: { forceCodeSigning: Boolean(env.WIN_CSC_LINK || env.CSC_LINK) },
  };
}

if (import.meta.main) {
  const { env } = process;
  // A secret that is not set reaches a workflow as an empty string, which the builder would take for a file's name.
  for (const name of Object.keys(env)) if (/^(WIN_CSC|CSC|APPLE)_/.test(name) && !env[name]) delete env[name];
  try {
    const { values } = parseArgs({ options: { dir: { type: 'boolean' } } });
    const config = releaseConfig(JSON.parse(readFileSync('package.json', 'utf8')), env);
    if (!config.publish) console.error('"releases" in package.json is empty, so this build will not look for updates.');
    const { build } = await import('electron-builder');
    await build({ ...values, config, publish: 'never' });
  } catch (error) {
    console.error(`The installers were not built: ${error.message}`);
    process.exitCode = 1;
  }
}
