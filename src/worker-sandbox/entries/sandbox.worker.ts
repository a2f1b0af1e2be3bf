import { createGuest } from "../guest";
import { serveInBrowser } from "./serve-in-browser";

serveInBrowser(createGuest);
