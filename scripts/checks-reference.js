// Rewrites docs/checks.md from the checks' declarations: node scripts/checks-reference.js
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';

const FILE = 'docs/checks.md';

const prose = (text) => text.replace(/<[^<>]+>/g, '`$&`');

function section({ id, title, severity, why, how, thresholds }) {
  const limits = Object.entries(thresholds).map(([name, { label, value }]) => `- \`${name}\` = ${value}: ${label}`);
  return [`### \`${id}\``, `**${title}** (${severity}). ${prose(why)} ${prose(how)}`, limits.join('\n')];
}

export async function checksReference(catalogue) {
  const topics = [...new Set(catalogue.map(({ topic }) => topic))];
  const text = [
    '# Checks',
    `The ${catalogue.length} checks, each with its severity, why it matters, how to fix it and its default thresholds.
[The audit](audit.md) says how to mute one or change a threshold. This page is generated from the declarations by
\`node scripts/checks-reference.js\`.`,
    ...topics.flatMap((topic) => [
      `## ${topic}`,
      ...catalogue.filter((check) => check.topic === topic).flatMap(section),
    ]),
  ];
  return format(text.join('\n\n'), { ...(await resolveConfig(FILE)), filepath: FILE });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { runnerImport } = await import('vite');
  const { module } = await runnerImport('./src-main/analysis/checks/index.ts');
  writeFileSync(FILE, await checksReference(module.CATALOGUE));
}
