import { Html } from './html';

/** `accent` is a six-digit hex colour. It fills shapes only, so that text stays legible whichever the user chose. */
export const reportStyle = (accent: string): Html =>
  new Html(`<style>
:root { --accent: ${accent}; --soft: #596273; --line: #dfe3ea; --track: #eef0f4; color-scheme: light; }
.critical { --tone: #a3162a; } .high { --tone: #c8500f; } .medium { --tone: #b98509; } .low { --tone: #3f77b8; }
.good { --tone: #1f8a4c; } .plain { --tone: #8b94a5; }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
@page { margin: 16mm 15mm; @bottom-right { content: counter(page); font: 9pt system-ui, sans-serif; color: #596273; } }
body { max-width: 880px; margin: 0 auto; padding: 40px 24px; color: #1b1f27; background: #fff; overflow-wrap: anywhere;
  font: 14px/1.5 -apple-system, BlinkMacSystemFont, 'Segoe UI', Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; }
h1, h2, h3, p, ul, dl, dd, figure { margin: 0; padding: 0; }
h1 { font-size: 28px; line-height: 1.2; }
h2 { margin: 32px 0 12px; font-size: 18px; break-after: avoid; }
h3 { font-size: 15px; line-height: 1.35; }
ul { padding-left: 18px; }
.soft, dt, th { color: var(--soft); }
header { display: flex; gap: 24px; align-items: center; justify-content: space-between; padding-bottom: 18px; border-bottom: 4px solid var(--accent); }
header img { max-width: 200px; max-height: 64px; }
.summary { display: flex; gap: 32px; align-items: center; margin-top: 24px; }
.summary svg { flex: none; width: 136px; height: 136px; }
.summary circle { fill: none; stroke: var(--track); stroke-width: 11; }
.summary circle + circle { stroke: var(--accent); transform: rotate(-90deg); transform-origin: center; }
.summary text { text-anchor: middle; font-size: 9px; fill: var(--soft); }
.summary .score { font-size: 30px; font-weight: 700; fill: #1b1f27; }
.summary dl { display: flex; flex-wrap: wrap; gap: 8px 36px; margin-top: 14px; }
.summary dd { font-size: 22px; font-weight: 650; line-height: 1.2; }
.charts { display: grid; grid-template-columns: 1fr 1fr; gap: 24px 36px; margin-top: 28px; }
figure { break-inside: avoid; }
figcaption { margin-bottom: 6px; font-weight: 650; }
table { width: 100%; border-collapse: collapse; font-size: 13px; }
th { font-weight: 400; text-align: left; }
.number { text-align: right; white-space: nowrap; }
figure th { width: 42%; padding: 2px 8px 2px 0; line-height: 1.25; }
figure .number { width: 56px; }
.bar { height: 10px; border-radius: 2px; background: var(--tone, var(--accent)); }
.list th, .list td { padding: 5px 10px 5px 0; border-bottom: 1px solid var(--line); vertical-align: top; }
.list th { white-space: nowrap; }
tr { break-inside: avoid; }
.severity { white-space: nowrap; }
.severity::before { content: ''; display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 50%; background: var(--tone); }
article { display: grid; grid-template-columns: 34px minmax(0, 1fr); padding: 14px 0; border-top: 1px solid var(--line); break-inside: avoid; }
article > b { font-size: 18px; line-height: 1.1; color: var(--soft); }
article p { margin-top: 4px; }
article ul { margin-top: 8px; padding: 8px 12px; border-left: 3px solid var(--accent); background: #f6f7f9; font-size: 12px; list-style: none; }
article li + li { margin-top: 4px; }
footer { margin-top: 28px; font-size: 12px; color: var(--soft); break-inside: avoid; }
@media print { body { max-width: none; padding: 0; font-size: 12.5px; } table { font-size: 11.5px; } }
@media screen and (max-width: 600px) { .charts { grid-template-columns: 1fr; } .summary { flex-wrap: wrap; } }
</style>`);
