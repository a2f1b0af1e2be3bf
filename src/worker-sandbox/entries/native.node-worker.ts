import { createNativeGuest } from "../native/node";
import { serveInNode } from "./serve-in-node";

serveInNode(createNativeGuest);
