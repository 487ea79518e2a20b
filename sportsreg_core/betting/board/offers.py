"""Offers that a user types, such as "DAL +3.5 -105": which game each is on, and whether it is plausible."""

import re
from math import nan

import pandas as pd

from sportsreg_core.betting.board.board import Board, Stake
from sportsreg_core.betting.board.holds import with_holds
from sportsreg_core.betting.board.offer import Offer, offer_key, offers_in
from sportsreg_core.betting.picks import Pick, read_pick
from sportsreg_core.errors import SportsRegError
from sportsreg_core.games import TYPED_BOOK
from sportsreg_core.market import Basis
from sportsreg_core.prices import STANDARD_ODDS, Typo, find_typo
from sportsreg_core.prices.bet_text import TypedBet, parse_bet

_MOST_USUAL_BOOST = 1.0


def split_offers(text: str) -> list[str]:
    """The bets in a text that has one a line, or semicolons between them."""
    return [part.strip() for part in re.split(r"[;\n]", text) if part.strip()]


def read_offer(text: str, board: Board, game: str | None = None) -> Pick:
    """Read a bet on one of the board's games. A total or a draw that names no team is on `game`."""
    typed, games = parse_bet(text), board.period.games
    if not (typed.name or typed.event or game or typed.selection().team):
        game = _only_game_for(typed, board, text)
    return read_pick(text, board.league, games=games.index, game=game)


def price_offer(pick: Pick, board: Board) -> tuple[Offer, Stake]:
    """A pick as the board prices and stakes it, with its promotion, once it has passed `check_offer`."""
    odds, bet = pick.odds or nan, pick.selection
    at_my_books = offers_in(board.offers[(board.offers["game"] == pick.game) & board.offers["mine"]])
    listed = [offer for offer in at_my_books if offer.selection == bet and abs(offer.odds - odds) < 1e-3]
    if listed and not (pick.bonus or pick.boost):
        offer = max(listed, key=lambda offer: (offer.stake, offer.usable))
        if offer.usable:
            return offer, Stake(offer.stake, board.why_less(offer))
    paid = 1 + (odds - 1) * (1 + pick.boost)
    asked = pd.DataFrame([vars(bet) | {"game": pick.game, "odds": paid, "book": TYPED_BOOK}])
    priced = board.price(asked).assign(wild=False, meant=nan, assumed=False, stale=False)
    [offer] = offers_in(with_holds(priced, [offer_key(pick.game, TYPED_BOOK, bet, paid)]))
    if pick.bonus:
        return offer._replace(ev=offer.bonus_ev), Stake(0)
    if not offer.kelly > 0:
        return offer, Stake(0, f"No stake: {offer.held}." if offer.held and offer.ev > 0 else "")
    return offer, board.stake_for(pick.game, bet, paid, offer.kelly)


def check_offer(offer: Pick, board: Board) -> Typo | None:
    """The reason to hold back a typed offer, or None. Raises if nothing can price it."""
    bet, models, teams = offer.selection, board.market.models, board.period.games.loc[offer.game]
    if bet.in_regulation and not models.margins.draws_are_common:
        raise SportsRegError("That is settled before overtime, and these lines are on the final score.")
    if (game := board.distribution(offer.game, bet.market)) is None:
        raise SportsRegError(f"Neither the market nor the model can price that bet on {teams['label']}.")
    by_model = board.line(offer.game, bet.market).basis == Basis.MODEL
    model = {"margin": models.margins, "total": models.totals}.get(bet.rules.settles_on)
    own_view, team = model.curve if model and by_model else None, teams[bet.team] if bet.team else ""
    typo = find_typo(game, bet, offer.price or STANDARD_ODDS, str(team), own_view=own_view)
    # With no price any line may be asked about, but one on the other favourite has probably lost its sign.
    other_favourite = bet.line * bet.line_at(game.fair_margin) < 0
    if typo is None and offer.boost > _MOST_USUAL_BOOST:
        boost = f"A boost of {offer.boost:.0%}"
        return Typo(f"{boost} is rare.", (f"{offer.boost / 10:.0%}",), f"{boost} on {offer}")
    return typo if offer.price or other_favourite else None


def _only_game_for(bet: TypedBet, board: Board, text: str) -> str:
    """The one game whose total is within a point of the bet's, or the only game."""
    games = board.period.games
    if len(games) > 1 and bet.selection().rules.settles_on == "total":
        totals = board.lines["number"].xs(bet.market, level="market").reindex(games.index)
        near = games[(totals - bet.line).abs() <= 2 * board.market.models.margins.line_step]
        games = near if len(near) else games
    if len(games) > 1:
        examples = [f"“{away}/{home} {text}”" for away, home in games[["away", "home"]].to_numpy()[:3]]
        raise SportsRegError(f"Name a team in that game, or both, such as {' or '.join(examples)}.")
    return str(games.index[0])
