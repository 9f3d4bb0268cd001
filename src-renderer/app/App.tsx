import { LoadFailure, Placeholder } from '../components/Placeholder';
import { NewCrawl } from '../new-crawl/NewCrawl';
import { SessionScreen } from '../session/SessionScreen';
import { Sidebar } from '../sidebar/Sidebar';
import { useSessions } from './queries';
import { NEW_CRAWL, useRoute } from './route';

export function App() {
  const view = useRoute();
  const { data: sessions, error, refetch } = useSessions();
  const session = sessions?.find(({ id }) => id === view?.sessionId);

  function screen() {
    if (error) return <LoadFailure title="Silkmap cannot show your crawls" error={error} retry={refetch} />;
    if (!sessions) return <Placeholder text="Opening your crawls…" />;
    if (!view) return <NewCrawl />;
    if (session) return <SessionScreen key={session.id} session={session} view={view} />;
    return (
      <Placeholder title="This crawl is gone" text="It may have been deleted.">
        <a className="button" href={NEW_CRAWL}>
          Start a new crawl
        </a>
      </Placeholder>
    );
  }

  return (
    <div className="app">
      {sessions && sessions.length > 0 && <Sidebar sessions={sessions} currentId={view?.sessionId} />}
      <main>{screen()}</main>
    </div>
  );
}
