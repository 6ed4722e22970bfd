"""Made-up reviews with three planted topics."""

import random

THEMES = {
    "food": "pizza cheese sauce pasta garlic oven dessert salad café crème",
    "hotel": "room bed shower towel lobby pillow elevator balcony Straße minibar",
    "post": "parcel courier tracking delay warehouse box label refund doorstep van",
}
PHRASES = {"food": "ice cream", "hotel": "New York", "post": "customer service"}


def reviews(count=150, seed=0):
    """Texts and their themes."""
    chance = random.Random(seed)
    themes = [chance.choice(["food", "food", "hotel", "post"]) for _ in range(count)]

    def review(theme):
        words = [*chance.sample(THEMES[theme].split(), 5), PHRASES[theme]]
        words.append(chance.choice(" ".join(THEMES.values()).split()))
        chance.shuffle(words)
        return "The {} and the {} were by a {}, with {}. It was {} or {} in {}!".format(*words)

    return [review(theme) for theme in themes], themes


def topic_of(model, theme):
    planted = set(THEMES[theme].lower().split())
    return max(model.topics_, key=lambda topic: len(planted & set(topic.words))).topic


UNSEEN = [
    "A CAFÉ with Crème brûlée, pizzas and ICE  CREAM.",
    "Cafe\u0301 and cre\u0300me, decomposed; ice, cream; ice\ncream",
    "STRASSE, Straße und straße: the bed in New York New York",
    "The cou\u00adrier lost my ｐａｒｃｅｌ 😠 see https://example.org/pizza or pizza@example.org",
    "<b>room</b>&nbsp;™ didn't have a towel\nOrganization: pizza oven\nbed",
    "new",
    "york \x1b[1;32mpillow\x1b[0m",
    "",
    "nothing that is known 1234",
    "parcel delay " * 1500 + "pizza " * 500,
]


ASPECTS = {
    "Food": "pizza pasta dessert salad soup steak",
    "Staff": "waiter waitress manager hostess staff bartender",
    "Price": "price bill cost tip charge discount",
    "Parking": "parking garage valet driveway car traffic",
}
VERDICTS = {"praise": "great lovely perfect", "complaint": "awful terrible dreadful"}


def opinions(count=240, seed=0):
    """Texts that raise two aspects each, and for each text a clause and a tone by aspect."""
    chance, texts, answers = random.Random(seed), [], []
    for _ in range(count):
        answer = {}
        for aspect in chance.sample([*ASPECTS], 2):
            tone, nouns = chance.choice([*VERDICTS]), chance.sample(ASPECTS[aspect].split(), 3)
            verdict = chance.choice(VERDICTS[tone].split())
            answer[aspect] = "the {} with the {} or {} was ".format(*nouns) + verdict, tone
        texts.append(" but ".join(clause for clause, _ in answer.values()))
        answers.append(answer)
    return texts, answers
