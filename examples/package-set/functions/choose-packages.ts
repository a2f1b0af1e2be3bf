import { sys, type Fn } from "ringside:sdk";

const choosePackages: Fn<"choose-packages"> = ({ profile, greeting }, caps) => {
  for (const pkg of sys.Package.list(caps, { where: { profile: { in: ["base", profile] } } })) {
    sys.Install.create(caps, { name: pkg.id, reason: pkg.note });
  }
  sys.Variable.create(caps, { name: "GREETING", value: greeting });
  if (profile === "desktop") sys.Variable.create(caps, { name: "BROWSER", value: "firefox" });
};

export default choosePackages;
