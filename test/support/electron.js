import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { onTestFinished } from 'vitest';
import { main } from '../../package.json';

/** Runs a built CommonJS file with a `require` of our choosing. */
function load(path, require, ownProcess) {
  const run = compileFunction(readFileSync(path, 'utf8'), ['require', 'exports', '__dirname', 'process'], {
    filename: path,
  });
  run(require, {}, dirname(path), ownProcess);
}

/** As across the context bridge: functions are proxied, and everything else is copied. */
function bridged(value) {
  if (value instanceof Promise) return value.then(bridged);
  return typeof value === 'function' ? (...args) => bridged(value(...args.map(bridged))) : structuredClone(value);
}

/**
 * Starts the built desktop app against a stand-in for the `electron` module. Every message between its main
 * process and its window goes through structured clone. It shows nothing of how real Electron behaves.
 */
export async function startDesktop(database) {
  const handlers = new Map();
  const started = Promise.withResolvers();
  const exited = Promise.withResolvers();
  const desktop = { windows: [], opened: [], errors: [], schemes: [], savePath: undefined, exited: exited.promise };
  let ready = false;

  desktop.invoke = async (window, frame, channel, ...args) =>
    structuredClone(
      await handlers.get(channel)({ sender: window.webContents, senderFrame: frame }, ...structuredClone(args)),
    );

  class BrowserWindow {
    static getAllWindows = () => desktop.windows;
    static fromWebContents = (contents) => desktop.windows.find(({ webContents }) => webContents === contents);

    constructor(options) {
      this.options = options;
      this.ipcRenderer = new EventEmitter();
      this.webContents = Object.assign(new EventEmitter(), {
        send: (channel, ...args) =>
          this.ipcRenderer.emit(channel, { sender: this.ipcRenderer }, ...structuredClone(args)),
        setWindowOpenHandler: (handler) => (this.onWindowOpen = handler),
      });
      desktop.windows.push(this);
    }

    async loadURL(url) {
      this.url = url;
      this.ipcRenderer.invoke = (...message) => desktop.invoke(this, { url, parent: null }, ...message);
      const exposeInMainWorld = (name, api) =>
        (this[name] = Object.fromEntries(Object.entries(api).map(([key, value]) => [key, bridged(value)])));
      load(this.options.webPreferences.preload, (name) => {
        if (name !== 'electron') throw new Error(`A sandboxed preload cannot require ${name}`);
        return { ipcRenderer: this.ipcRenderer, contextBridge: { exposeInMainWorld } };
      });
      started.resolve();
    }
  }

  const app = (desktop.app = Object.assign(new EventEmitter(), {
    commandLine: { getSwitchValue: (name) => (name === 'db' ? database : '') },
    whenReady: () => Promise.resolve().then(() => (ready = true)),
    getPath: () => dirname(database),
    exit: (code) => (exited.resolve(code), started.resolve()),
    quit() {
      let prevented = false;
      desktop.windows = [];
      app.emit('will-quit', { preventDefault: () => (prevented = true) });
      if (!prevented) app.exit(0);
    },
  }));

  const electron = {
    app,
    BrowserWindow,
    nativeTheme: { shouldUseDarkColors: false },
    ipcMain: { handle: (channel, handler) => handlers.set(channel, handler) },
    shell: { openExternal: async (url) => desktop.opened.push(url) },
    session: { defaultSession: { setPermissionRequestHandler: (handler) => (desktop.onPermission = handler) } },
    dialog: {
      showErrorBox: (_title, text) => desktop.errors.push(text),
      showSaveDialog: async () => ({ canceled: !desktop.savePath, filePath: desktop.savePath ?? '' }),
    },
    protocol: {
      registerSchemesAsPrivileged(schemes) {
        if (ready) throw new Error('Schemes must be registered before the app is ready');
        desktop.schemes = schemes;
      },
      handle: (_scheme, handler) => (desktop.fetch = (url) => handler(new Request(url))),
    },
  };

  const require = createRequire(resolve(main));
  desktop.process = Object.assign(new EventEmitter(), {
    platform: process.platform,
    env: process.env,
    pid: process.pid,
  });
  load(resolve(main), (name) => (name === 'electron' ? electron : require(name)), desktop.process);
  onTestFinished(() => (app.quit(), exited.promise));
  await started.promise;
  return desktop;
}
