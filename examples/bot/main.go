// Bot is the smallest chat bot: it puts each pause to the terminal, and passes the answer on.
//
//	ROOMBROWSER_TOKEN=$(roombrowser token --host example) go run ./examples/bot http://127.0.0.1:7420
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/roombrowser/roombrowser/client"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("Give the engine's address, which `roombrowser status` prints.")
	}
	log.Fatal(serve(context.Background(), client.Client{Server: os.Args[1], Token: os.Getenv("ROOMBROWSER_TOKEN")}))
}

func serve(ctx context.Context, engine client.Client) error {
	events, err := engine.Events(ctx, "")
	if err != nil {
		return err
	}
	defer events.Close()
	fmt.Fprintln(os.Stdout, "Waiting for a run to pause.")
	terminal := bufio.NewReader(os.Stdin)
	for {
		event, err := events.Next()
		if err != nil {
			return err
		}
		if event.Type != "run.paused" {
			continue
		}
		if err := ask(ctx, engine.For(event.Member), event, terminal); err != nil {
			log.Print(err) // such as that it was answered elsewhere
		}
	}
}

func ask(ctx context.Context, owner client.Client, paused client.Event, terminal *bufio.Reader) error {
	question, err := owner.Question(ctx, paused.Run, paused.Question)
	if err != nil {
		return err
	}
	// A site wrote some of this, so it is quoted.
	fmt.Fprintf(os.Stdout, "For %s: %q\n%q on %q, with %q\nApprove? [y/N] ", paused.Member, question.Reason, question.Control, question.Site, question.Values)
	typed, err := terminal.ReadString('\n')
	if err != nil {
		return err
	}
	return owner.Reply(ctx, paused.Run, client.Reply{ID: question.ID, Approve: strings.EqualFold(strings.TrimSpace(typed), "y")})
}
