import { useMutation } from '@tanstack/react-query';
import { Download, Ellipsis, Network, Pause, Play, RotateCw, Square, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { reportExport } from '../../src-shared/exports';
import { plural } from '../../src-shared/format';
import { REPORT_NAMES, REPORTS, type ReportName } from '../../src-shared/reports';
import { canResume, isLive, type Session } from '../../src-shared/session';
import { call, save as deliver } from '../app/client';
import { goTo, NEW_CRAWL } from '../app/route';
import { siteName } from '../components/Address';
import { Confirm } from '../components/Confirm';
import { Menu } from '../components/Menu';
import type { Notice } from './Banner';

type Order = 'pauseCrawl' | 'stopCrawl' | 'resumeCrawl' | 'retryFailed' | 'analyseSession' | 'deleteSession';

export function Actions({ session, onNotice }: { session: Session; onNotice: (notice: Notice | undefined) => void }) {
  const { id: sessionId, status, analysedAt, progress } = session;
  const [confirming, setConfirming] = useState(false);
  const reporting = {
    onMutate: () => onNotice(undefined),
    onError: (error: Error) => onNotice({ tone: 'bad', text: error.message }),
  };
  const order = useMutation({
    ...reporting,
    mutationFn: (name: Order) => call(name, { sessionId }),
    onSuccess: (_, name) => name === 'deleteSession' && goTo(NEW_CRAWL),
  });
  const save = useMutation({
    ...reporting,
    mutationFn: async (report: ReportName) =>
      deliver((await call('prepareExport', reportExport(sessionId, report, 'csv'))).id),
    onSuccess: (path) => path && onNotice({ tone: 'good', text: `Saved to ${path}` }),
  });
  // Not `disabled`, which would take the keyboard's focus off the button.
  const give = (name: Order) => () => order.isPending || order.mutate(name);
  const live = isLive(status);
  const resumable = canResume(status);

  return (
    <div className="actions" aria-busy={order.isPending}>
      {live && (
        <button onClick={give('stopCrawl')}>
          <Square /> Stop
        </button>
      )}
      {status !== 'completed' && (
        <button
          className={resumable ? 'primary steady' : 'steady'}
          onClick={({ detail: clicks }) => clicks > 1 || give(resumable ? 'resumeCrawl' : 'pauseCrawl')()}
        >
          {resumable ? <Play /> : <Pause />}
          {status === 'failed' ? 'Try again' : resumable ? 'Resume' : 'Pause'}
        </button>
      )}
      <Menu
        name="Export CSV"
        items={REPORT_NAMES.map((name) => ({ label: REPORTS[name].title, onChoose: () => save.mutate(name) }))}
      >
        <Download /> {save.isPending ? 'Exporting…' : 'Export CSV'}
      </Menu>
      <Menu
        name="More actions"
        items={[
          ...(live ? [] : [{ label: 'Retry failed URLs', icon: <RotateCw />, onChoose: give('retryFailed') }]),
          ...(live || analysedAt
            ? []
            : [{ label: 'Analyse links now', icon: <Network />, onChoose: give('analyseSession') }]),
          { label: 'Delete crawl…', icon: <Trash2 />, onChoose: () => setConfirming(true) },
        ]}
      >
        <Ellipsis />
      </Menu>
      {confirming && (
        <Confirm
          title="Delete this crawl?"
          text={`The crawl of ${siteName(session.startUrl)} and its ${plural(progress.fetched, 'page')} will be gone for good.`}
          action="Delete"
          onAnswer={(confirmed) => {
            setConfirming(false);
            if (confirmed) order.mutate('deleteSession');
          }}
        />
      )}
    </div>
  );
}
