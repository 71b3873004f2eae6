// Bot is the smallest chat bot: it puts each pause to the terminal, and passes the answer on.
//
//	ROOMBROWSER_TOKEN=$(roombrowser token --host example) go run ./examples/bot http://127.0.0.1:7420
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/roombrowser/roombrowser/client"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("Give the engine's address, which `roombrowser status` prints.")
	}
	engine := client.Client{Server: os.Args[1], Token: os.Getenv("ROOMBROWSER_TOKEN")}
	log.Fatal(serve(context.Background(), engine, bufio.NewReader(os.Stdin), os.Stdout))
}

// serve takes an event only as a reason to look at what is open, so it also finds what was asked before it started.
func serve(ctx context.Context, engine client.Client, in *bufio.Reader, out io.Writer) error {
	events, err := engine.Events(ctx, "")
	if err != nil {
		return err
	}
	defer events.Close()
	fmt.Fprintln(out, "Waiting for a run to pause.")
	for {
		pauses, err := engine.Pauses(ctx)
		if err != nil {
			return err
		}
		for _, pause := range pauses {
			if err := ask(ctx, engine.For(pause.Member), pause, in, out); err != nil {
				fmt.Fprintln(out, err) // such as that it was answered elsewhere
			}
		}
		if _, err := events.Next(); err != nil {
			return err
		}
	}
}

func ask(ctx context.Context, owner client.Client, pause client.Pause, in *bufio.Reader, out io.Writer) error {
	question, err := owner.Question(ctx, pause.Run, pause.ID)
	if err != nil {
		return err
	}
	// A site wrote some of this, so it is quoted.
	fmt.Fprintf(out, "For %s: %q\n%q on %q, with %q\nApprove? [y/N] ", pause.Member, question.Reason, question.Control, question.Site, question.Values)
	typed, err := in.ReadString('\n')
	if err != nil {
		return err
	}
	return owner.Reply(ctx, pause.Run, client.Reply{ID: question.ID, Approve: strings.EqualFold(strings.TrimSpace(typed), "y")})
}
