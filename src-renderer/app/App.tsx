import { useEffect, useState } from 'react';
import { Appearance, useAppearance } from '../appearance/Appearance';
import { Automation } from '../automation/Automation';
import { Boundary } from '../components/Boundary';
import { Dialogs } from '../components/Dialog';
import { LoadFailure, Placeholder } from '../components/Placeholder';
import { Toasts } from '../components/Toasts';
import { NewMigration } from '../migration/NewMigration';
import { AskSecrets } from '../new-crawl/AskSecrets';
import { NewCrawl } from '../new-crawl/NewCrawl';
import { Keyboard } from '../palette/Keyboard';
import { AnyRobots } from '../robots/AnyRobots';
import { SessionScreen } from '../session/SessionScreen';
import { Sidebar } from '../sidebar/Sidebar';
import { subscribe } from './client';
import { applyEvent } from './events';
import { useSessions } from './queries';
import { NEW_CRAWL, useRoute } from './route';
import { useFocusRescue } from './use-focus-rescue';

const skipToContent = () =>
  (document.querySelector<HTMLElement>('[role=grid]') ?? document.querySelector('main'))?.focus();

export function App() {
  const route = useRoute();
  const { data: sessions, error, refetch } = useSessions();
  useEffect(() => subscribe(applyEvent), []);
  useAppearance();
  useFocusRescue();

  // The sidebar and the palette go on offering the screens of the crawl that was last open.
  const [lastId, setLastId] = useState(route.sessionId);
  if (route.sessionId && route.sessionId !== lastId) setLastId(route.sessionId);
  const current = sessions?.find(({ id }) => id === lastId) ?? sessions?.[0];

  function screen() {
    if (error) return <LoadFailure title="Silkmap cannot show your crawls" error={error} retry={refetch} />;
    if (!sessions) return <Placeholder text="Opening your crawls…" />;
    if (route.sessionId === undefined && route.screen === 'automation') return <Automation />;
    if (route.sessionId === undefined && route.screen === 'migration') return <NewMigration />;
    if (route.sessionId === undefined)
      return route.screen === 'robots' ? <AnyRobots /> : route.screen === 'appearance' ? <Appearance /> : <NewCrawl />;
    if (current?.id === route.sessionId) return <SessionScreen key={current.id} session={current} route={route} />;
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
      <nav aria-label="Shortcut">
        <button className="skip" onClick={skipToContent}>
          Skip to the content
        </button>
      </nav>
      {sessions && (current || route.screen) && <Sidebar sessions={sessions} current={current} route={route} />}
      <main tabIndex={-1}>
        <Boundary route={route}>{screen()}</Boundary>
        <Toasts />
      </main>
      <Keyboard session={current} />
      <Dialogs />
      <AskSecrets />
    </div>
  );
}
