name: demo
title: Eight invented town debates (synthetic, model-labelled)
licence: >-
  MIT. The debates and speakers are invented. A language model wrote and labelled the sentences, so scores on them
  show that the tool works and say nothing about real debates. The speech is synthetic too: Piper's
  en_US-ljspeech-medium voice, trained on Keith Ito's public-domain LJ Speech, at three pitches. It knew nothing of
  the labels.
file: sentences.csv
protocol: fixed-split
context: both
tasks:
  asd:
    label: component
    classes: { not-argumentative: other, argumentative: [claim, premise] }
  acc:
    label: component
    classes: [premise, claim]
    ignore: other
  arc:
    pairs: pairs.csv
    classes: [neither, support, attack]
    metric: { f1: [support, attack] }
  afc:
    label: fallacy
    classes: &fallacies [appeal-to-emotion, appeal-to-authority, ad-hominem, false-cause, slippery-slope, slogan]
    ignore: none
  afd:
    label: fallacy
    classes: { not-fallacy: none, fallacy: *fallacies }
    metric: { f1: fallacy }
