import { contextBridge, ipcRenderer } from 'electron';
import type { ApiEvent, Bridge } from '../../src-shared/contract';
import { IPC } from '../../src-shared/doors';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(IPC.call, name, input),
  save: (exportId, as) => ipcRenderer.invoke(IPC.save, exportId, as),
  subscribe(listener) {
    // The IPC event stays on this side: it would hand the page the whole of ipcRenderer.
    const relay = (_: unknown, event: ApiEvent) => listener(event);
    ipcRenderer.on(IPC.event, relay);
    return () => void ipcRenderer.off(IPC.event, relay);
  },
};

contextBridge.exposeInMainWorld('silkmap', bridge);
