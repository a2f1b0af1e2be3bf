format: 1
name: Package set
description: "Configuration as an Act: ringside config by-recipe --render to-nix"

kinds:
  Package:
    description: What there is to choose from. Its id is its name in nixpkgs.
    from: data/packages.csv
    props:
      profile: { enum: [base, desktop, server] }
      note: string

  Install:
    description: A package that the machine gets.
    key: name
    props:
      name: string
      reason: string

  Variable:
    description: An environment variable that the machine gets.
    key: name
    props:
      name: string
      value: string

functions:
  choose-packages:
    description: The base packages and those of one profile.
    input:
      profile: { enum: [desktop, server], default: server }
      greeting: { type: string, default: 'Say "hello" to ${USER} in C:\home' }
    caps: [Package.read, Install.create, Variable.create]

  to-nix:
    description: The result as a NixOS module.
    output: string
    caps: [Install.read, Variable.read]
    pure: true

# The same configuration twice. The recipe always terminates; the Function is bounded by its limits.
actions:
  by-recipe: { recipe: choose-packages }
  by-function: { function: choose-packages }
