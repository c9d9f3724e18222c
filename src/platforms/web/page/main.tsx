import { render } from "preact";
import { App } from "./app.tsx";
import { showLanguage } from "./data/language.ts";
import { connect } from "./data/live.ts";
import { takeToken } from "./data/server.ts";

takeToken();
connect();
await showLanguage();
render(<App />, document.body);
