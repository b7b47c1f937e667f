// `play SERVER GAME` plays a deal. `echo FILE` decodes each sample and encodes it again.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"

	api "check/api"
)

func check(err error) {
	var refusal *api.GenericOpenAPIError
	if errors.As(err, &refusal) {
		log.Fatalf("%v: %s", err, refusal.Body())
	} else if err != nil {
		log.Fatal(err)
	}
}

func echo(path string) {
	var samples []struct {
		Model string
		Value json.RawMessage
	}
	text, err := os.ReadFile(path)
	check(err)
	check(json.Unmarshal(text, &samples))
	for _, sample := range samples {
		model := models[sample.Model]()
		check(json.Unmarshal(sample.Value, model))
		check(json.NewEncoder(os.Stdout).Encode(model))
	}
}

func main() {
	if os.Args[1] == "play" {
		play(os.Args[2], api.GameId(os.Args[3]))
	} else {
		echo(os.Args[2])
	}
}
