from charter_hook.cli import main

raise SystemExit(main())
