import './overview.css';
import { runOnce } from '../../app/once';
import { useRead } from '../../app/queries';
import type { ScreenProps } from '../../app/screen-props';
import { Placeholder } from '../../parts/components/Placeholder';
import { reopenInForm } from '../../parts/settings/reopen-form';
import { ContentTypes, Depths, Indexability, ResponseTimes, Skipped, Statuses } from './charts';
import { CrawlFigures, CrawlFootnote, Outcomes } from './CrawlFigures';
import { FirstFixes, Funnel, Health, Topics } from './SiteCards';
import { SegmentTable } from './SegmentTable';
import { Workers } from './Workers';

/** While a crawl runs, this shows its progress. Once it is complete, it shows how the site is. */
export function Overview({ session, params }: ScreenProps) {
  const { id: sessionId, status } = session;
  const isComplete = status === 'completed';
  const { data } = useRead('getAudit', { sessionId, segment: params.segment }, isComplete);
  const audit = isComplete && data;
  if (status === 'failed')
    return (
      <Placeholder
        title="No page could be read"
        text="Check the address and the settings, or try again if the site was only down."
      >
        <button onClick={() => runOnce('reopenInForm', () => reopenInForm(session))}>
          Change the address or settings
        </button>
      </Placeholder>
    );
  if (audit === undefined) return <Placeholder text="Reading the audit…" />;
  return (
    <div className="overview dashboard">
      {audit && (
        <div className="site-cards">
          <Health session={session} audit={audit} />
          <FirstFixes session={session} />
          <Funnel session={session} />
          <Topics session={session} audit={audit} />
          <SegmentTable session={session} />
        </div>
      )}
      <Outcomes sessionId={sessionId} />
      {!audit && <CrawlFigures session={session} />}
      <Workers session={session} />
      <div className="charts">
        {[Depths, ResponseTimes, Statuses, Indexability, ContentTypes, Skipped].map((Each, at) => (
          <Each key={at} sessionId={sessionId} />
        ))}
      </div>
      {audit && <CrawlFootnote session={session} />}
    </div>
  );
}
