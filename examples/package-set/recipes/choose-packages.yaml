description: The base packages and those of one profile.
input:
  profile: { enum: [desktop, server], default: server }
  greeting: { type: string, default: 'Say "hello" to ${USER} in C:\home' }
steps:
  - for: each
    in: Package.filter(p, p.profile == 'base' || p.profile == input.profile)
    steps:
      - do: Install.create
        with: { name: =each.id, reason: =each.note }
  - do: Variable.create
    with: { name: GREETING, value: =input.greeting }
  - if: input.profile == 'desktop'
    then:
      - do: Variable.create
        with: { name: BROWSER, value: firefox }
