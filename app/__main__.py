"""Where `petrilens` and `python -m petrilens` start."""


def main() -> int:
    """The import takes long enough for a Ctrl-C to land in it."""
    try:
        from petrilens import cli

        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    raise SystemExit(main())
