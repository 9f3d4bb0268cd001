import { isLive, PAGE_OUTCOME_KEYS, PAGE_OUTCOMES, timeLeftMs, type Session } from '../../../src-shared/crawl/session';
import { describePace } from '../../../src-shared/settings/speeds';
import { formatBytes, formatCount, formatDuration } from '../../../src-shared/text/format';
import { useRead } from '../../app/queries';
import { useSegment } from '../../app/route';
import { Mark, OUTCOME_TONES } from '../../parts/components/marks';
import { rowsHref } from '../../parts/links';

const seconds = (ms: number): string => formatDuration(Math.max(1, Math.ceil(ms / 1000)) * 1000);

function figures({
  id,
  status,
  progress,
  settings,
  sizeBytes,
}: Session): { label: string; value: string; note: string; href?: string }[] {
  const { fetched, queued, checked, unchecked, rate, elapsedMs, slowedBy, waitingFor } = progress;
  const timeLeft = timeLeftMs(progress);
  const isRunning = status === 'running';
  let rateNote = `requests, at ${describePace(settings)}`;
  if (waitingFor) rateNote = 'paused for now';
  else if (slowedBy) rateNote = 'slowed by the site';
  const shownRate = isRunning ? rate : (fetched + checked) / (elapsedMs / 1000 || Infinity);
  return [
    {
      label: 'Rate',
      value: `${shownRate < 10 ? shownRate.toFixed(1) : formatCount(Math.round(shownRate))}/s`,
      note: isRunning ? rateNote : 'requests, on average',
    },
    status === 'completed'
      ? { label: 'Also checked', value: formatCount(checked), note: 'files and outside links' }
      : {
          label: 'Queue',
          value: formatCount(queued),
          note: unchecked ? `and ${formatCount(unchecked)} to check` : 'pages to request',
          href: rowsHref(id, 'responses', [], { preset: 'queued', segment: undefined }),
        },
    isLive(status)
      ? {
          label: 'Time left',
          value: isRunning && timeLeft ? seconds(timeLeft) : '–',
          note: 'for what is queued so far',
        }
      : { label: 'Time taken', value: seconds(elapsedMs), note: 'without pauses' },
    { label: 'Size on disk', value: formatBytes(sizeBytes), note: 'in the database' },
  ];
}

export function Outcomes({ sessionId }: { sessionId: number }) {
  const { data: counts } = useRead('countPages', { sessionId, segment: useSegment() });
  const total = counts && PAGE_OUTCOME_KEYS.reduce((sum, key) => sum + counts[key], 0);
  const figure = (count: number | undefined) => (
    <strong className={count ? undefined : 'soft'}>{count === undefined ? '–' : formatCount(count)}</strong>
  );
  return (
    <nav className="card outcomes" aria-label="Pages by outcome">
      <a href={rowsHref(sessionId, 'overview')}>
        <span>All pages</span> {figure(total)}
      </a>
      {PAGE_OUTCOME_KEYS.map((key) => (
        <a key={key} href={rowsHref(sessionId, 'responses', [], { preset: key })}>
          <Mark tone={OUTCOME_TONES[key]}>{PAGE_OUTCOMES[key]}</Mark> {figure(counts?.[key])}
        </a>
      ))}
    </nav>
  );
}

export function CrawlFigures({ session }: { session: Session }) {
  return (
    <div className="figures">
      {figures(session).map(({ label, value, note, href }) => {
        const Tag = href ? 'a' : 'div';
        return (
          <Tag key={label} className="card" href={href}>
            <span className="soft">{label}</span>
            <strong>{value}</strong>
            <span className="soft">{note}</span>
          </Tag>
        );
      })}
    </div>
  );
}

/** The same figures in one line, for a crawl that is over. */
export function CrawlFootnote({ session }: { session: Session }) {
  const facts = figures(session).map(({ label, value, note }) => `${label}: ${value} (${note})`);
  return <p className="soft footnote">{facts.join(' · ')}</p>;
}
