package chat

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/roombrowser/roombrowser/client"
	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/api/fence"
	"github.com/roombrowser/roombrowser/internal/judge/secret"
)

// A card is a question in the words of a chat.
type card struct {
	Message
	whole     string // the quote, if the message holds only a part of it
	takesText bool
	needsView bool // it cannot be answered in a chat
}

const (
	wholeName = "question.txt"
	noSecrets = "Never send a password or a code here."

	// Where the rest of a long card can be read.
	wholeInFile = "Read the whole in " + wholeName + "."
	wholeInView = `This chat did not take the whole as a file, so read it in the live view: send "link".`

	// clippedLine keeps one long value from crowding the others off a card that is too long.
	clippedLine = 300
)

var harms = map[api.Harm]string{
	api.HarmPay: "Approve this payment?", api.HarmGrant: "Approve giving this access?", api.HarmSign: "Approve signing this?",
	api.HarmSend: "Approve sending this?", api.HarmPublish: "Approve publishing this?", api.HarmDelete: "Approve deleting this?",
	api.HarmStop: "Approve stopping this?", api.HarmRun: "Approve running this?", api.HarmSave: "Approve this change?",
}

func cardOf(q client.Question) (c card) {
	switch kind := api.Pause(q.Kind); {
	case kind == api.SignIn:
		c.Head, c.Foot, c.Choices, c.needsView = "A page needs you to sign in.", noSecrets, []Choice{Decline}, !q.Window
	case kind == api.Asked && secret.AskedFor(q.Reason):
		c.Head, c.Foot, c.Choices, c.needsView = "The agent asks for a secret.", "Type it into the page yourself. "+noSecrets, []Choice{Done, Decline}, true
	case kind == api.Asked:
		c.Head, c.Foot, c.Choices, c.takesText = "The agent asks you:", `Reply to this message to answer. To take over the page, send "link".`, []Choice{Done, Decline}, true
	case kind == api.Stopped:
		c.Head, c.Foot, c.Choices, c.takesText = "The agent is stopped.", "A reply to this message lets it go on, and tells it what you wrote.", []Choice{GoOn}, true
	default:
		c.Head = cmp.Or(map[api.Pause]string{api.Uploading: "Approve this upload?", api.LeavingSite: "Approve going to another site?"}[kind], harms[api.Harm(q.Harm)], "Approve this step?")
		c.Choices, c.Foot = approvals(q.Scopes)
	}
	lines := details(q)
	if c.Quote = strings.Join(lines, "\n"); len(c.Quote) > maxQuote {
		c.whole, c.Quote = c.Quote, shorten(lines)
		c.Foot = strings.TrimSpace("This is only a part. " + wholeInFile + " " + c.Foot)
	}
	return c
}

func approvals(scopes []string) (choices []Choice, meaning string) {
	choices = []Choice{Once}
	if slices.Contains(scopes, string(ForRun)) {
		choices, meaning = append(choices, ForRun), `"Allow for this run" also approves later steps like it on this site.`
	}
	if slices.Contains(scopes, string(Always)) {
		choices, meaning = append(choices, Always), meaning+` "Allow always" does so for 30 days.`
	}
	return append(choices, Decline), meaning
}

// details gives each fact one line, so that no value can pose as another.
func details(q client.Question) (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, fence.Line(label+text))
		}
	}
	add("", q.Summary)
	add("", q.Reason)
	add("Site: ", q.Site)
	add("Step: ", q.Control)
	add("The page asks: ", q.Dialog)
	for _, item := range q.Items {
		add("Concerns: ", item)
	}
	for _, edit := range q.Edits {
		switch label := "Changed " + fence.Quote(edit.Name) + ": "; {
		case edit.Secret:
			add(label, "a secret")
		case edit.From == "":
			add(label, "to "+fence.Quote(edit.To))
		default:
			add(label, "from "+fence.Quote(edit.From)+" to "+fence.Quote(edit.To))
		}
	}
	for _, value := range q.Values {
		if !slices.ContainsFunc(q.Edits, func(edit client.Edit) bool { return edit.Name == value.Name && edit.To == value.Value }) {
			add("Field "+fence.Quote(value.Name)+": ", value.Value)
		}
	}
	if len(q.Requests) == 0 {
		add("Request: ", q.Request)
	}
	for _, request := range q.Requests {
		add("Request: ", request.Method+" "+request.Route)
		for _, value := range slices.Concat(request.Query, request.Body) {
			add("  ", strings.TrimPrefix(value.Name+" = ", " = ")+value.Value)
		}
		if request.Cut {
			add("  ", "(its body goes on)")
		}
	}
	return lines
}

func shorten(lines []string) string {
	var kept strings.Builder
	for _, line := range lines {
		if line = fence.Clip(line, clippedLine); kept.Len()+len(line)+len("\n…") > maxQuote {
			return kept.String() + "…"
		}
		kept.WriteString(line + "\n")
	}
	return strings.TrimSuffix(kept.String(), "\n")
}

// settled is a card once its question has ended.
func settled(m Message, outcome string) Message {
	m.Foot = map[api.Outcome]string{api.Approved: "Approved.", api.Refused: "Declined.", api.Withdrawn: "Withdrawn. It needs no answer any more."}[api.Outcome(outcome)]
	if api.Outcome(outcome) == api.Approved && !slices.Contains(m.Choices, Once) {
		m.Foot = "Done."
	}
	m.Foot, m.Choices = cmp.Or(m.Foot, "No longer open. If it is still needed, you will be asked again."), nil
	return m
}

// invitation is the way to the live view: the link if another device can open it, and otherwise how to get one.
func invitation(link, member string) Message {
	var host string
	if address, err := url.Parse(link); err == nil {
		host = address.Hostname()
	}
	if ip, _ := netip.ParseAddr(host); host == "localhost" || ip.IsLoopback() {
		return Message{
			Head:  "The live view can only be opened on the machine where roombrowser runs, since it has no public address.",
			Quote: "roombrowser invite --member " + member,
			Foot:  "Run that there for a link. To get links here, put the engine behind a proxy or a tunnel, and start it with: roombrowser serve --public-url URL",
		}
	}
	return Message{Head: "Open the live view to take over the page.", Foot: `The link is for you alone, and works once, within 15 minutes. For a new one, send "link".`, Link: link}
}
