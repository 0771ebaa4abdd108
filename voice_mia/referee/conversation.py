"""All that the referee keeps in mind between utterances, as one frozen value."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from voice_mia.game import postponing, seating
from voice_mia.game.history import History
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Start, Terms
from voice_mia.game.state import MAX_PLAYERS, MIN_PLAYERS, State, is_erased
from voice_mia.game.tally import League, Tally
from voice_mia.messages.intents import Intent, is_call
from voice_mia.messages.lines import Line
from voice_mia.messages.listening import Scope
from voice_mia.messages.readings import Mentions
from voice_mia.referee.following.rolling import Rolling
from voice_mia.referee.questions import Question

MANNER_STEPS = 3
"""How far volume and speed go in each direction."""
UNTRIED = 0.4
"""How far to expect one person to call for all, before any voice has been heard."""
WORDY = 0.4
"""How many values to expect in the players' own words, before any has been called."""


@dataclass(frozen=True, slots=True)
class Manner:
    language: str = "en"
    volume: int = 0
    speed: int = 0
    style: str = "normal"
    meier: str = ""  # the table's word for it, if that is not the language's own


@dataclass(frozen=True, slots=True)
class Memory:
    """What outlasts the night."""

    last_table: Start | None = None
    rule_sets: Mapping[str, HouseRules] = field(default_factory=dict)
    take_turns: bool = False  # to open the games of a night


@dataclass(frozen=True, slots=True)
class Bookmark:
    """What a restart must know of a night, beside its moves."""

    languages: tuple[str, str] | None = None  # the one it began in, and the one that the table asked for
    paused: bool = False
    ended: bool = False  # the table said that it was done
    secret: int | None = None  # from which the computer players' dice follow
    style: str = "normal"
    meier: str = ""


@dataclass(frozen=True, slots=True)
class SavedNight:
    history: History
    bookmark: Bookmark = Bookmark()
    played: int = 0  # seconds of its last game


# The modes


@dataclass(frozen=True, slots=True)
class Playing:
    pass


@dataclass(frozen=True, slots=True)
class Setup:
    rules: HouseRules
    players: tuple[str, ...] = ()
    step: Scope = Scope.NAMES  # then RULES, then READY
    mending: int | None = None  # the seat whose name is being said again
    failures: int = 0
    earlier: History | None = None  # tonight's games before a restart, whose wins may go on
    computers: tuple[str, ...] = ()  # among the players
    strength: str = "normal"
    practice: bool = False
    best_of: int = 0
    opener: str | None = None
    terms: tuple[Terms, ...] = ()
    no_dice: bool = False

    @property
    def start(self) -> Start:
        opener = self.opener if self.opener in self.players else None
        terms = tuple(each for each in self.terms if each.name in self.players)
        return Start(
            self.players, self.rules, self.computers, self.strength, False, opener, terms, self.no_dice
        )

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(name for name in self.players if name not in self.computers)


@dataclass(frozen=True, slots=True)
class Offer:
    """To resume a game. The other fields are what the command asked for, and hold for a new one."""

    saved: SavedNight
    afresh: Setup
    language: str

    @property
    def names(self) -> list[str]:
        return [name for name in self.saved.history.state.names if not is_erased(name)]


@dataclass(frozen=True, slots=True)
class Paused:
    during: Playing | Setup


@dataclass(frozen=True, slots=True)
class Ended:
    """The table has declined a rematch. It may still change its mind."""


Mode = Playing | Setup | Offer | Paused | Ended


# What became of the last call


@dataclass(frozen=True, slots=True)
class Taken:
    """It is the last step of the game, so a correction is about that step."""

    instead_of: History | None = None  # the game as it was announced before, if that step was not just added


class ChangedMind(Taken):
    """The step is the referee's own correction."""


@dataclass(frozen=True, slots=True)
class TooLow:
    value: int


@dataclass(frozen=True, slots=True)
class NotTaken:
    """It was refused, asked about, lost in noise or undone."""


LastCall = Taken | TooLow | NotTaken


@dataclass(frozen=True, slots=True)
class Floor:
    """Who has been talking, and so how welcome a word from the referee is."""

    heard_at: float = 0.0
    spoke_at: float = 0.0
    called: bool = False  # by the wake word alone, which addresses the next utterance
    reminded: bool = False
    chatter: float = 0.0  # utterances of talk since the referee last acted, fading with time
    lively: float = 0.0  # from 1 after any free words, down to 0 where the table keeps to plain phrases
    wordy: float = WORDY  # the part of the last values that were called in their own words
    repairing: float = 0.0  # from 1 after the table has put the referee right
    last_talk: Mentions | None = None  # of the last utterance, if it was talk
    unheeded: Intent | None = None  # the last utterance, if it was a plain call or request and got no deed
    ignored: bool = False  # nobody answered the referee
    die: int | None = None  # read out by itself
    last_caller: Mapping[str, float] = field(default_factory=dict, hash=False)  # the voices of the last call
    failures: int = 0  # questions about unclear calls, in a row
    rolling: Rolling = field(default_factory=Rolling)


@dataclass(frozen=True, slots=True)
class Clock:
    """It is no part of the game, as no undo gives time back."""

    read_at: float | None = None
    played: Mapping[int, float] = field(default_factory=dict, hash=False)  # seconds, by the game's number
    warned: tuple[int, int] | None = None  # of this game's limit


@dataclass(frozen=True, slots=True)
class Account:
    """One way that the game may have gone."""

    history: History
    last_call: LastCall = NotTaken()
    weight: float = 0.0  # the logarithm of its probability
    last_move: Intent | None = None
    guessed: bool = False  # the doubted claim went unheard, so its value is only a stand-in
    murmur: float = 0.0  # how likely the player on turn has made a call that wasn't understood
    spoke: float = 0.0  # how clearly their voice has been heard in this turn, and not understood
    shaken: float | None = None  # in this turn: 1 if just now, less after remarks, and None if it isn't known
    by_proxy: float = UNTRIED  # how much of late the calls came in other voices than their players'

    @property
    def key(self) -> Hashable:
        """Equal for accounts that will go on alike."""
        return self.history.state.position, self.guessed


@dataclass(frozen=True, slots=True)
class Conversation:
    manner: Manner = Manner()
    memory: Memory = field(default_factory=Memory)
    history: History = field(default_factory=History)
    accounts: tuple[Account, ...] = ()  # the first is the announced one, and the others are never stored
    mode: Mode = Playing()
    question: Question | None = None
    last_call: LastCall = NotTaken()
    last_said: tuple[Line, ...] = ()
    floor: Floor = Floor()
    clock: Clock = Clock()
    taught: frozenset[str] = frozenset()  # in this practice game
    told_roll: tuple[History, int] | None = None  # a learner's, and when they told it
    times_said: Mapping[str, int] = field(default_factory=dict)  # by the key of the line
    saved_league: League = field(default_factory=League)
    computer_names: tuple[str, ...] = ()
    secret: int = field(default=0, repr=False)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def belief(self) -> tuple[Account, ...]:
        """Whatever changes the game without being heard, as a computer player does, settles the past."""
        if self.accounts and self.accounts[0].history is self.history:
            return self.accounts
        by_proxy = self.accounts[0].by_proxy if self.accounts else UNTRIED
        return (Account(self.history, self.last_call, by_proxy=by_proxy),)

    @property
    def in_play(self) -> bool:
        return isinstance(self.mode, Playing | Ended) and bool(self.state.seats)

    def takes_as_a_call(self, intent: Intent | None) -> bool:
        return self.in_play and is_call(intent)

    @property
    def setup(self) -> Setup | None:
        mode = self.mode.during if isinstance(self.mode, Paused) else self.mode
        return mode if isinstance(mode, Setup) else None

    @property
    def shown_state(self) -> State:
        """During set-up, the table as far as it has been described."""
        return seating.seated(self.setup.start) if self.setup else self.state

    @property
    def seconds_played(self) -> float:
        return self.clock.played.get(self.state.game, 0.0)

    @property
    def seconds_left(self) -> float | None:
        limit = self.state.rules.time_limit
        return limit and max(0.0, 60 * limit - self.seconds_played)

    @property
    def phase(self) -> str:
        return "paused" if isinstance(self.mode, Paused) else "setup" if self.setup else self.state.phase

    @property
    def coming_rules(self) -> HouseRules:
        """The rules with every change that has been asked for, in force yet or not."""
        return self.setup.rules if self.setup else seating.next_round(self.state).rules

    @property
    def league(self) -> Tally:
        return self.saved_league.with_tonight(self.history.tally)

    def night(self, first_language: str) -> SavedNight:
        languages = None if first_language == self.manner.language else (first_language, self.manner.language)
        paused, ended = self.mode == Paused(Playing()), self.mode == Ended()
        secret = self.secret if self.state.rolls else None
        bookmark = Bookmark(languages, paused, ended, secret, self.manner.style, self.manner.meier)
        return SavedNight(self.history, bookmark, int(self.seconds_played))

    @property
    def remembered(self) -> Memory:
        """The last table is read off the game, so that an undo reaches it too."""
        start, state = self.history.start, self.state
        if start is None or start.practice:
            return self.memory
        coming = postponing.coming(state, postponing.GAME)
        seats = list(coming.seats)
        for gone in reversed(coming.departed):  # whoever went home early is expected next time
            names = [seat.name for seat in seats]
            if gone.name in start.players and len(seats) < MAX_PLAYERS:
                first = gone.name == start.players[0] or gone.sat_after not in names
                seats.insert(0 if first else names.index(str(gone.sat_after)) + 1, gone)
        table = replace(coming, seats=tuple(seat for seat in seats if not is_erased(seat.name)))
        if len(table.seats) < MIN_PLAYERS or table.names == table.computers:
            return self.memory
        return replace(
            self.memory, last_table=Start(table.names, table.rules, table.computers, state.strength)
        )
