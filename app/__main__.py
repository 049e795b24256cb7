"""Where `petrilens` and `python -m petrilens` start."""


def main() -> int:
    """The command's exit code, which is 130 also for a Ctrl-C during the import."""
    try:
        from petrilens import cli

        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    raise SystemExit(main())
