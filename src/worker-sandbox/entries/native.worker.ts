import { createNativeGuest } from "../native/browser";
import { serveInBrowser } from "./serve-in-browser";

serveInBrowser(createNativeGuest);
