from autocode_site.cli.main import main

main()
