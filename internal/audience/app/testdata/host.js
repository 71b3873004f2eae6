// A chat that shows MCP Apps, built on the official packages. The test plays its model through `model`.
import { Client } from '@modelcontextprotocol/client';
import { AppBridge, getToolUiResourceUri, PostMessageTransport, RESOURCE_MIME_TYPE } from '@modelcontextprotocol/ext-apps/app-bridge';

// What a host allows an App that declares no domains.
const policy = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
const tellFaults = `for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation'])
  addEventListener(type, (e) => parent.postMessage({ fault: type + ': ' + (e.message ?? e.reason ?? e.violatedDirective) }, '*'));`;

const palettes = {
  light: { '--color-background-primary': '#ffffff', '--color-background-secondary': '#f5f4ed', '--color-text-primary': '#141413', '--color-text-secondary': '#5e5d59', '--color-border-primary': '#d5d3cb' },
  dark: { '--color-background-primary': '#30302e', '--color-background-secondary': '#262624', '--color-text-primary': '#faf9f5', '--color-text-secondary': '#c2c0b6', '--color-border-primary': '#55544f' },
};

// The test joins this websocket to the stdio of `roombrowser mcp`.
const socket = new WebSocket(`ws://${location.host}/stdio`);
const transport = {
  start: () => new Promise((resolve) => socket.addEventListener('open', resolve)),
  send: async (message) => socket.send(JSON.stringify(message)),
  close: async () => socket.close(),
};
socket.addEventListener('message', ({ data }) => transport.onmessage(JSON.parse(data)));

const host = { name: 'test chat', version: '1' };
const client = new Client(host, { capabilities: { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [RESOURCE_MIME_TYPE] } } } });
const listed = client.connect(transport).then(() => client.listTools());

/** What the test asks about. transcript is all that some host would give its model. */
const seen = { transcript: '', keys: [], said: [], links: [], polls: 0, polling: 0 };
const bridges = [];
let context = { displayMode: 'inline', availableDisplayModes: ['inline', 'fullscreen'] };

function change(news) {
  context = { ...context, ...news };
  document.body.className = context.displayMode;
  for (const bridge of bridges) bridge.setHostContext(context);
}

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme;
  change({ theme, styles: { variables: palettes[theme] } });
}

async function callTool(params) {
  const { _meta, ...read } = await client.callTool(params);
  seen.transcript += JSON.stringify(read);
  return { ...read, _meta };
}

/** Keeps what the App says, and accepts it. */
const keepIn = (list, pick) => async (params) => {
  list.push(pick(params));
  return {};
};

async function show(uri, input, result) {
  const { contents } = await client.readResource({ uri });
  const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts' }));
  const bridge = new AppBridge(null, host, { serverTools: {}, openLinks: {}, message: { text: {} } }, { hostContext: context });
  bridge.oncalltool = (params) => {
    seen.polls++;
    seen.polling++;
    return callTool(params).finally(() => seen.polling--);
  };
  bridge.onmessage = keepIn(seen.said, ({ content }) => content[0].text);
  bridge.onopenlink = keepIn(seen.links, ({ url }) => url);
  bridge.onupdatemodelcontext = () => console.error('the App wrote to the model');
  bridge.onsizechange = ({ height }) => frame.style.setProperty('--height', `${height}px`);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    change({ displayMode: mode });
    return { mode };
  };
  bridge.oninitialized = async () => {
    bridges.push(bridge);
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(await result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = contents[0].text.replace('<meta', () => `<meta http-equiv="Content-Security-Policy" content="${policy}"><script>${tellFaults}</script><meta`);
}

async function model(name, input) {
  const uri = getToolUiResourceUri((await listed).tools.find((tool) => tool.name === name));
  const result = callTool({ name, arguments: input });
  if (uri) await show(uri, input, result);
  const { content, _meta } = await result;
  if (_meta?.['roombrowser/key']) seen.keys.push(_meta['roombrowser/key']);
  return content[0].text;
}

addEventListener('message', ({ data }) => data.fault && console.error(data.fault));
setTheme('light');
Object.assign(window, { model, setTheme, seen, callTool });
