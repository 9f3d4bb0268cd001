import './session.css';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { formatCount } from '../../src-shared/format';
import { isLive, PAGE_OUTCOMES, type Session } from '../../src-shared/session';
import { call } from '../app/client';
import { rowsKey, useLiveRows } from '../app/queries';
import { hrefOf, type PagesView } from '../app/route';
import { siteName } from '../components/Address';
import { LoadFailure, Placeholder } from '../components/Placeholder';
import { Actions } from './Actions';
import { Banner, type Notice } from './Banner';
import { OutcomeTabs } from './OutcomeTabs';
import { PageTable } from './PageTable';
import { ProgressLine } from './ProgressLine';

function standingNotice({ status, message }: Session): Notice | undefined {
  if (status === 'interrupted')
    return {
      tone: 'warn',
      text: `${message ?? 'Silkmap closed during this crawl.'} Its pages are safe: resume to carry on.`,
    };
  return message ? { tone: status === 'failed' ? 'bad' : 'warn', text: message } : undefined;
}

export function SessionScreen({ session, view }: { session: Session; view: PagesView }) {
  const { id, startUrl, startUrlCount, status } = session;
  const [notice, setNotice] = useState<Notice>();
  const {
    data: counts,
    error,
    refetch,
  } = useQuery({ queryKey: [...rowsKey(id), 'counts'], queryFn: () => call('countPages', { sessionId: id }) });
  useLiveRows(session);
  const total = Object.values(counts ?? {}).reduce((sum, count) => sum + count, 0);
  const rowCount = view.outcome ? (counts?.[view.outcome] ?? 0) : total;
  const standing = standingNotice(session);

  function content() {
    if (error) return <LoadFailure title="The pages could not be read" error={error} retry={refetch} />;
    if (!counts) return <Placeholder text="Reading the pages…" />;
    if (rowCount)
      return <PageTable key={view.outcome} view={view} rowCount={rowCount} origin={new URL(startUrl).origin} />;
    if (!total)
      return (
        <Placeholder text={isLive(status) ? `Contacting ${new URL(startUrl).host}…` : 'This crawl has no pages.'} />
      );
    return (
      <Placeholder
        title={`Nothing under “${PAGE_OUTCOMES[view.outcome!]}”`}
        text={
          isLive(status) ? 'Pages will show here if the crawl meets any.' : 'No page of this crawl is in this group.'
        }
      >
        <a className="button" href={hrefOf({ ...view, outcome: undefined })}>
          Show all pages
        </a>
      </Placeholder>
    );
  }

  return (
    <>
      <header className="session-header">
        <h1 className="clipped" title={startUrl}>
          {siteName(startUrl)}
          {startUrlCount > 1 && <span className="soft"> and {formatCount(startUrlCount - 1)} more</span>}
        </h1>
        <Actions session={session} onNotice={setNotice} />
      </header>
      <ProgressLine session={session} />
      {standing && <Banner notice={standing} />}
      {notice && <Banner notice={notice} onDismiss={() => setNotice(undefined)} />}
      <OutcomeTabs view={view} counts={counts} total={total} />
      {content()}
    </>
  );
}
