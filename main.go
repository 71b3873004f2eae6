// Roombrowser is the browser that a chat-room agent operates for a person.
package main

import (
	"os"

	"github.com/roombrowser/roombrowser/internal/front/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
