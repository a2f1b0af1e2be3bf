import { createGuest } from "../guest";
import { serveInNode } from "./serve-in-node";

serveInNode(createGuest);
