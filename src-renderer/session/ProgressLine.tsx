import { formatCount, formatDuration } from '../../src-shared/format';
import { shareDone, type Session } from '../../src-shared/session';
import { StatusMark } from '../components/marks';

function aside({ status, analysedAt, progress: { phase, slowedBy, unchecked, fetched } }: Session): string | undefined {
  if (status === 'running' && phase === 'analysing') return 'Working out depth and PageRank…';
  if (status === 'running' && slowedBy) return `Slowed down: ${slowedBy}`;
  if (status === 'stopped' && !analysedAt && fetched) return 'PageRank comes at the end, or from “Analyse links now”';
  return unchecked ? `Resources and external links to check: ${formatCount(unchecked)}` : undefined;
}

export function ProgressLine({ session }: { session: Session }) {
  const { status, progress } = session;
  return (
    <div className="progress-line">
      <p>
        <StatusMark status={status} />

        <span>{formatDuration(Math.ceil(progress.elapsedMs / 1000) * 1000 || 1000)}</span>
        {status === 'running' && (
          <span>{progress.rate < 10 ? progress.rate : formatCount(Math.round(progress.rate))} requests/s</span>
        )}
        <span className="clipped aside">{aside(session)}</span>
      </p>
      <progress
        aria-label="Crawl progress"
        className={status}
        value={status === 'completed' ? 1 : shareDone(progress)}
      />
    </div>
  );
}
