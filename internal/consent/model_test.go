package consent

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

const owner = "maya"

// world throws events at the machine, and keeps its own books of what was shown, answered and let through.
// It reads the effects alone, so that it shares no mistake with the machine.
type world struct {
	*rapid.T
	state State
	now   time.Time
	turn  int64
	count int

	ids      []string
	shown    map[string]Question
	told     map[string]int64 // the turn
	outcomes map[string]api.Outcome
	used     map[string]bool // approvals that were spent, or lapsed
	held     map[Hold]Question
	allowed  map[StepID]allowance
	given    []api.Permission
	stored   []api.Permission
}

type allowance struct {
	harm  api.Harm
	whole bool
}

func pick[V any](w *world, label string, values ...V) V {
	return rapid.SampledFrom(values).Draw(w.T, label)
}

func (w *world) flip(label string) bool { return rapid.Bool().Draw(w.T, label) }

func (w *world) question(kind api.Pause) Question {
	w.count++
	q := Question{ID: fmt.Sprint("q", w.count), Kind: kind, Fit: pick(w, "fit", "a", "a", "b")}
	w.ids = append(w.ids, q.ID)
	return q
}

func (w *world) consequence() Question {
	q := w.question(pick(w, "kind", api.Irreversible, api.Irreversible, api.Irreversible, api.LeavingSite))
	if q.For = pick(w, "actor", Agent, Agent, Agent, "linh"); q.Kind == api.LeavingSite {
		q.Site = "other.example"
	} else {
		q.Change = api.Change{Origin: "https://shop.example", Harm: pick(w, "harm", api.HarmSave, api.HarmDelete, api.HarmPay), Like: pick(w, "like", "x", "x", "y", "")}
		q.Fit += fmt.Sprint(q.Change)
	}
	return q
}

// someID is mostly of a question that is still there.
func (w *world) someID() string {
	var ids []string
	for _, q := range slices.Backward(w.state.Questions) {
		ids = append(ids, q.ID, q.ID, q.ID)
	}
	return pick(w, "id", slices.Concat(ids, w.ids[max(0, len(w.ids)-2):], []string{"unknown"})...)
}

func (w *world) roomTurn() *api.Turn {
	if w.turn == 0 {
		return nil
	}
	return &api.Turn{Room: "ops", MessageSeq: w.turn, ByOwner: true}
}

func (w *world) word() Word {
	return Word{Confirmed: pick(w, "confirmed", true, true, false), Turn: w.roomTurn()}
}

// nextKind mostly follows the newest question on its usual way, since chance alone seldom takes one to its end.
func (w *world) nextKind() string {
	if n := len(w.state.Questions); n > 0 && pick(w, "follow", true, true, false) {
		switch q := w.state.Questions[n-1]; {
		case q.Phase == Gathering:
			return pick(w, "event", "gathered", "gathered", "caught")
		case q.Phase == Open && !q.Told:
			return "told"
		case q.Phase == Open:
			return pick(w, "event", "answered", "time", "again", "repeated")
		case q.Phase > Open:
			return pick(w, "event", "caught", "again", "repeated")
		}
	}
	return pick(w, "event", "judged", "caught", "page", "person", "agent", "answered", "again", "gathered", "repeated", "told", "time")
}

func (w *world) event() Event {
	standing := Standing{Permissions: w.stored, Now: w.now}
	switch w.nextKind() {
	case "judged":
		q := w.consequence()
		q.Step = StepID(w.count)
		return Judged{Question: q, Word: w.word(), Standing: standing}
	case "again":
		q, fresh := w.shown[w.someID()], w.consequence()
		if q.IsApproval() && !q.Caught && !q.OfPage {
			fresh.Kind, fresh.For, fresh.Fit, fresh.Change, fresh.Site = q.Kind, q.For, q.Fit, q.Change, q.Site
		}
		fresh.Step = StepID(w.count)
		return Judged{Question: fresh, Word: w.word(), Standing: standing}
	case "caught":
		q := w.consequence()
		q.Step = StepID(max(0, w.count-pick(w, "age", 0, 1, 1, 2, 3, 1000)))
		if earlier := w.shown[w.someID()]; earlier.IsApproval() && w.flip("same step") {
			q.For, q.Step = earlier.For, earlier.Step
		}
		q.Late, q.Confirm = q.For != Agent || w.flip("late"), q.Kind == api.Irreversible && pick(w, "confirm", false, false, true)
		w.held[Hold(w.count)] = q
		return Caught{Hold: Hold(w.count), Question: q, Standing: standing}
	case "gathered":
		return Gathered{ID: w.someID()}
	case "repeated":
		id := w.someID()
		if q := w.shown[id]; !q.Caught && !q.OfPage {
			id = "unknown" // such a step is judged anew
		}
		return Repeated{ID: id, Word: w.word()}
	case "told":
		id := w.someID()
		if _, again := w.told[id]; !again && w.shown[id].ID != "" {
			w.told[id] = w.turn
		}
		return Told{ID: id, Turn: w.roomTurn()}
	case "answered":
		reply := api.Reply{ID: w.someID(), Approve: pick(w, "approve", true, false, true), Scope: pick(w, "scope", "", "", api.ForRun, api.Always, "ever")}
		return Answered{Reply: reply, PermissionID: fmt.Sprint("p", len(w.given)), Now: w.now}
	case "person":
		return pick[Event](w, "person", Acted{Member: owner}, Acted{Member: "linh"}, Drives{Member: owner}, Drives{}, Drives{Lost: true},
			Stopped{ID: w.question(api.Stopped).ID}, Abandoned{ID: w.someID()})
	case "page":
		signIn, withheld := w.question(api.SignIn), w.question(api.LeavingSite)
		signIn.OfPage, withheld.OfPage, withheld.Site = true, true, "far.example"
		return pick[Event](w, "page", Saw{}, Saw{SignIn: &signIn}, Arrived{}, Arrived{Withheld: &withheld}, Navigated{}, Ended{})
	case "agent":
		return pick[Event](w, "agent", Moved{}, Moved{Away: true}, HandedOver{Question: w.question(pick(w, "for", api.Asked, api.SignIn))})
	}
	if w.now = w.now.Add(pick(w, "wait", time.Minute, api.AlwaysLasts)); w.turn > 0 {
		w.turn++
	}
	return TurnBegan{Turn: w.roomTurn()}
}

func (w *world) apply(event Event) {
	before := w.state
	kept := slices.Clone(before.Questions)
	next, effects := Apply(before, event)
	if !slices.EqualFunc(kept, before.Questions, func(a, b Question) bool { return reflect.DeepEqual(a, b) }) {
		w.Fatalf("Apply changed the state that it was given")
	}
	w.state = next
	for _, effect := range effects {
		w.book(event, effect)
	}
	for _, q := range w.state.Questions {
		if _, acted := event.(Acted); acted && q.Kind == api.Irreversible && q.Phase <= Approved {
			w.Fatalf("rule 2: %s outlived a person's input", q.ID)
		}
	}
}

func (w *world) book(event Event, effect Effect) {
	switch e := effect.(type) {
	case Ask:
		w.shown[e.Question.ID] = e.Question
	case Record:
		w.record(event, e)
	case Grant:
		w.stored = append(w.stored, e.Permission)
	case Lapse:
		w.spend(e.Question.ID)
	case Drop:
		w.letGo(e.Holds)
	case Give:
		w.spend(e.Question.ID)
		w.allowed[w.shown[e.Question.ID].Step] = allowance{whole: true}
	case Release:
		if e.Question.ID != "" {
			w.releaseShown(e.Question.ID, e.Holds)
		} else if q := w.held[e.Holds[0]]; !w.isAllowed(q) && w.outcomes[q.ID] != api.Permitted {
			w.Fatalf("rule 1: %+v left unasked", q)
		} else {
			w.letGo(e.Holds)
		}
	case Proceed:
		w.proceed(event, e)
	}
}

func (w *world) proceed(event Event, e Proceed) {
	judged, first := event.(Judged)
	shown := w.shown[e.Question.ID]
	switch asked := judged.Question; {
	case !first && e.Question.Phase == Released && len(e.Question.Holds) == 0: // it left when it was approved
	case !first:
		w.releaseShown(shown.ID, e.Question.Holds)
	case w.outcomes[asked.ID] == api.Permitted:
		w.allowed[asked.Step] = allowance{harm: asked.Change.Harm}
	case shown.Fit != asked.Fit || shown.For != asked.For || shown.Caught:
		w.Fatalf("rule 2: the owner was shown %+v, and %+v went on", shown, asked)
	default:
		w.spend(shown.ID)
		w.allowed[asked.Step] = allowance{whole: asked.Kind != api.LeavingSite, harm: asked.Change.Harm}
	}
}

func (w *world) releaseShown(id string, holds []Hold) {
	shown := w.shown[id]
	if w.spend(id); !slices.Equal(holds, shown.Holds) {
		w.Fatalf("rule 2: the owner was shown %v, and %v left", shown.Holds, holds)
	}
	if w.letGo(holds); shown.Kind == api.Irreversible {
		w.allowed[shown.Step] = allowance{whole: shown.Confirm, harm: shown.Change.Harm}
	}
}

func (w *world) isAllowed(q Question) bool {
	a, ok := w.allowed[q.Step]
	harm := q.Change.Harm
	isLike := harm == a.harm || a.harm.Graver(harm) || harm == api.HarmSave || harm == api.HarmUnclear
	return ok && q.Step != 0 && (a.whole || a.harm != "" && q.Kind == api.Irreversible && q.Site == "" && isLike)
}

func (w *world) spend(id string) {
	if w.outcomes[id] != api.Approved {
		w.Fatalf("rule 1: %s went on with the outcome %q", id, w.outcomes[id])
	}
	if w.used[id] {
		w.Fatalf("rule 2: the approval of %s was used twice", id)
	}
	w.used[id] = true
}

func (w *world) letGo(holds []Hold) {
	for _, hold := range holds {
		if _, waits := w.held[hold]; !waits {
			w.Fatalf("rule 3: hold %d was let go twice", hold)
		}
		delete(w.held, hold)
	}
}

func (w *world) record(event Event, e Record) {
	q := e.Question
	if earlier, again := w.outcomes[q.ID]; again {
		w.Fatalf("rule 3: %s was %s, and then %s", q.ID, earlier, e.Outcome)
	}
	w.outcomes[q.ID] = e.Outcome
	switch {
	case e.Outcome == api.Permitted:
		stands := slices.ContainsFunc(w.given, func(p api.Permission) bool {
			return p.Change == q.Change && (p.Scope == api.ForRun || w.now.Sub(p.Given) < api.AlwaysLasts)
		})
		if !stands || q.For != Agent {
			w.Fatalf("rule 1: no permission covers %+v", q)
		}
	case e.Outcome == api.Approved && q.IsApproval() && !w.isOwnersYes(event, q.ID):
		w.Fatalf("rule 1: %T approved %s", event, q.ID)
	case e.Permission.ID != "":
		if p := e.Permission; w.state.Policy.Strict || p.Like == "" || p.Harm == api.HarmPay || p.Harm == api.HarmDelete && p.Scope == api.Always {
			w.Fatalf("rule 1: %+v must not be given", p)
		}
		w.given = append(w.given, e.Permission)
	}
}

func (w *world) isOwnersYes(event Event, id string) bool {
	var word Word
	switch e := event.(type) {
	case Answered:
		return e.Reply.ID == id && e.Reply.Approve && w.shown[id].ID == id
	case Judged:
		word = e.Word
	case Repeated:
		word = e.Word
	}
	turn, told := w.told[id]
	return word.Confirmed && told && (w.turn > turn || w.turn == 0 && w.state.Policy.ChatApproval)
}

func TestTheThreeRulesHoldWhateverHappens(t *testing.T) {
	propertytest.Check(t, func(t *rapid.T) {
		w := &world{
			T: t, now: time.Unix(0, 0), shown: map[string]Question{}, told: map[string]int64{}, outcomes: map[string]api.Outcome{},
			used: map[string]bool{}, held: map[Hold]Question{}, allowed: map[StepID]allowance{},
		}
		w.state = State{Owner: owner, Policy: api.Policy{Strict: pick(w, "strict", false, false, true), ChatApproval: w.flip("chat")}}
		w.turn = pick[int64](w, "room", 0, 0, 1)
		for range 400 {
			w.apply(w.event())
		}
		w.apply(Ended{Closed: true})
		if len(w.held) > 0 {
			t.Fatalf("rule 3: %d holds were neither released nor dropped", len(w.held))
		}
		for id := range w.shown {
			if w.outcomes[id] == "" {
				t.Fatalf("rule 3: %s has no outcome", id)
			}
		}
	})
}
