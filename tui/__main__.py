"""The process's entry point."""

import gc


def run() -> int:
    # Imports make up to a million objects that live to the end. Looking for garbage among them, on the way in
    # and again on the way out, would be a fifth of a short command's time.
    gc.set_threshold(200_000)
    from charrnn.tui.cli.main import main

    try:
        return main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    raise SystemExit(run())
