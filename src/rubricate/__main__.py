from rubricate.cli import main

main(prog_name="rubricate")
