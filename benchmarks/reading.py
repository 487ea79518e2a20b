"""How long reading takes, and how soon a file past a limit is refused."""

import io
import zipfile

import sportsreg_core as sr
from benchmarks import report
from sportsreg_core.games.reading import limits
from tests import shared_data


def past_limits():
    header = b"season,date,home,away,home_score,away_score,notes\n"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))

    def teams(rows, count):
        return (
            header
            + "".join(
                f"2024,2024-01-05,H{n % count},A{n % count},1,2,{'x' * 60}\n" for n in range(rows)
            ).encode()
        )

    return {
        "50 MB": bytes(limits.MAX_BYTES + 1),
        "unpacks to": packed.getvalue(),
        "500,000 rows": teams(500_001, 10),
        "500 columns": (b"1," * 500 + b"1\n") * 49_000,
        "1,000 teams": teams(499_000, 501),
    }


def refusals():
    rows = []
    for limit, data in past_limits().items():

        def refuse(limit=limit, data=data):
            try:
                sr.read_league(("big", data))
            except sr.DataError as error:
                if limit in str(error):
                    return
            raise AssertionError(f"the limit of {limit} was not named")

        seconds = report.seconds(refuse)
        rows.append(
            [limit, f"{len(data) / limits.MEGABYTE:.1f}", f"{seconds:.2f}", report.verdict(seconds <= 2)]
        )
    report.table("Refusing a file past a limit", ["limit", "file's MB", "seconds", "within 2"], rows)


def real_files():
    nflverse = [shared_data.GAMES, *sorted(shared_data.STATS.glob("*.csv"))]
    sources = {
        f"nflverse, {len(nflverse)} files": nflverse,
        "NBA, 18 seasons": [shared_data.UPLOADS / "nba_2008-2025.csv"],
    }
    rows = [
        [
            name,
            f"{len(sr.read_league(*files).games):,}",
            f"{report.seconds(lambda files=files: sr.read_league(*files)):.2f}",
        ]
        for name, files in sources.items()
    ]
    report.table("Reading real files", ["files", "games", "seconds"], rows)


if __name__ == "__main__":
    real_files()
    refusals()
