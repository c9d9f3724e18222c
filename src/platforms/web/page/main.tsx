import { render } from "preact";
import { App } from "./app.tsx";
import { connect } from "./data/live.ts";
import { takeToken } from "./data/server.ts";

takeToken();
connect();
render(<App />, document.body);
