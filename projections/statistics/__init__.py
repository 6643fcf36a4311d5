"""Statistics: events become rows (`projection`), rows become figures (`summary`, `all_games`),
and figures become tables (`text`), spreadsheets (`files`) and pictures (`plots`).
"""
