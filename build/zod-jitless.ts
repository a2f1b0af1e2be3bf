// The builds resolve "zod" to this module, so that zod is configured before any schema is created,
// in whichever order the chunks load.
import { config } from "zod/v4";

// The page's Content-Security-Policy forbids the code that zod would otherwise generate.
config({ jitless: true });

export * from "zod/v4";
