import './new-crawl.css';
import { useMutation } from '@tanstack/react-query';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { parseStartUrl } from '../../src-shared/start-url';
import { call } from '../app/client';
import { applyEvent } from '../app/queries';
import { goTo, hrefOf } from '../app/route';
import logo from '../logo.svg';
import { readDraft, type Draft } from './draft';
import { ListSummary } from './ListSummary';
import { SettingsPanel } from './SettingsPanel';

export function NewCrawl() {
  const [url, setUrl] = useState('');
  const [list, setList] = useState('');
  const [draft, setDraft] = useState<Draft>({});
  const [showSettings, setShowSettings] = useState(false);
  const { settings, problems } = readDraft(draft);
  const changed = Object.keys(settings).length;
  const isList = settings.mode === 'list';

  const start = useMutation({
    async mutationFn() {
      const [problem] = Object.values(problems);
      if (problem) {
        setShowSettings(true);
        throw new Error(problem);
      }
      if (!isList) parseStartUrl(url);
      const urls = isList ? (await call('readUrlList', { text: list })).urls : [url];
      return call('startCrawl', { urls, settings });
    },
    onSuccess(session) {
      applyEvent({ type: 'session', session });
      goTo(hrefOf({ sessionId: session.id }));
    },
  });

  return (
    <div className="new-crawl">
      <form
        onChange={() => start.isError && start.reset()}
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate();
        }}
      >
        <img src={logo} alt="" width={44} height={44} />
        <h1>{isList ? 'Crawl a list of URLs' : 'Crawl a site'}</h1>
        <div className="start">
          {isList ? (
            <textarea
              aria-label="URL list"
              placeholder="Paste URLs, one on each line, or cells from a spreadsheet"
              rows={5}
              wrap="off"
              spellCheck={false}
              value={list}
              onChange={(event) => setList(event.target.value)}
            />
          ) : (
            <input
              aria-label="Start URL"
              placeholder={settings.mode === 'sitemap' ? 'example.com, or the URL of a sitemap' : 'example.com'}
              inputMode="url"
              autoFocus
              spellCheck={false}
              value={url}
              onChange={(event) => setUrl(event.target.value)}
            />
          )}
          <button className="primary" disabled={start.isPending}>
            Start crawl
          </button>
        </div>
        {isList && list.trim() && <ListSummary text={list} />}
        <div className="beneath">
          <button
            type="button"
            className="quiet"
            aria-expanded={showSettings}
            onClick={() => setShowSettings(!showSettings)}
          >
            {showSettings ? <ChevronDown /> : <ChevronRight />}
            Settings{changed > 0 && ` (${changed} changed)`}
          </button>
          <p className="problem" role="alert">
            {start.error?.message}
          </p>
        </div>
        {showSettings && <SettingsPanel draft={draft} problems={problems} onChange={setDraft} />}
      </form>
    </div>
  );
}
