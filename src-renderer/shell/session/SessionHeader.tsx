import { Ellipsis, FileDown, Gauge } from 'lucide-react';
import { describeAnalysis } from '../../../src-shared/crawl/analysis';
import { formatCount, formatDuration, plural } from '../../../src-shared/text/format';
import { canResume, shareDone, timeLeftMs, type Session } from '../../../src-shared/crawl/session';
import { describePace } from '../../../src-shared/settings/speeds';
import { HelpLink } from '../../parts/components/HelpLink';
import { StatusMark } from '../../parts/components/marks';
import { Menu, Popover } from '../../parts/components/Menu';
import { ExportPanel } from '../../parts/table/ExportPanel';
import { pendingActions, reportActions, runControls, sessionMenu, sessionName } from '../../parts/session/actions';
import { SegmentPicker } from '../../parts/segments/SegmentPicker';
import { PaceForm } from './PaceForm';

function summaryOf({ status, progress, settings }: Session, isAnalysing: boolean): string {
  const { phase, slowedBy, fetched, queued, analysis } = progress;
  if (analysis) return `Analysing: ${describeAnalysis(analysis)}`;
  if (isAnalysing || (status === 'running' && phase === 'analysing')) return 'Analysing…';
  if (status === 'running' && slowedBy) return `Slowed down: ${slowedBy}`;
  const counts = `${plural(fetched, 'page')} fetched${queued ? `, ${formatCount(queued)} queued` : ''}`;
  const timeLeft = status === 'running' && timeLeftMs(progress);
  return timeLeft ? `${formatDuration(timeLeft)} left at ${describePace(settings)}. ${counts}` : counts;
}

export function SessionHeader({ session, help }: { session: Session; help: string }) {
  const { id, status, startUrl, startUrlCount, name, progress } = session;
  const pending = pendingActions.useValue()[id];
  const { stop, toggle } = runControls(session);
  const summary = summaryOf(session, pending === 'analyseSession');
  return (
    <header className="screen-header">
      <div className="session-title">
        <div>
          <h1 className="clipped" title={startUrl}>
            {sessionName(session)}
            {!name && startUrlCount > 1 && <span className="soft"> and {formatCount(startUrlCount - 1)} more</span>}
          </h1>
          <StatusMark status={status} />
        </div>
        <span className="soft clipped summary" title={summary}>
          {summary}
        </span>
      </div>
      <div className="actions" aria-busy={pending !== undefined}>
        {status !== 'failed' && <SegmentPicker sessionId={id} />}
        {stop?.Icon && (
          <button onClick={stop.run}>
            <stop.Icon /> {stop.label}
          </button>
        )}
        {toggle?.Icon && (
          <button className={canResume(status) ? 'primary steady' : 'steady'} onClick={toggle.run}>
            <toggle.Icon /> {toggle.label}
          </button>
        )}
        {toggle && (
          <Popover name="Change the pace" className="icon" face={<Gauge />}>
            <PaceForm session={session} />
          </Popover>
        )}
        <Popover
          name="Exports"
          command="export"
          isFallback
          face={
            <>
              <FileDown /> <span className="wide-only">Exports</span>
            </>
          }
        >
          <ExportPanel entriesFor={(format) => reportActions(id, format)} />
        </Popover>
        <Menu name="More actions" className="icon" face={<Ellipsis />} entries={sessionMenu(session)} />
        <HelpLink page={help} />
      </div>
      {progress.analysis && <progress aria-label="Analysis progress" className="running" value={shareDone(progress)} />}
      {toggle && status !== 'failed' && (
        <progress aria-label="Crawl progress" className={status} value={shareDone(progress)} />
      )}
    </header>
  );
}
