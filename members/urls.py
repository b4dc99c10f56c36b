from django.urls import path

from members.pages import (
    accounts,
    alerts,
    board,
    browsing,
    categories,
    comparing,
    discord,
    flights,
    marks,
    planners,
    refining,
    shopping,
)
from members.sheets import links as sheet_links
from members.sheets import pages as sheets
from planner.questions import QUESTIONS

app_name = "members"
urlpatterns = [
    path("", browsing.home, name="home"),
    path("moves/", browsing.moves, name="moves"),
    path("goods/<slug:kind>/<int:uex_id>/", browsing.good, name="good"),
    path("places/<slug:kind>/<int:uex_id>/", browsing.place, name="place"),
    path("refining/methods/", refining.methods, name="methods"),
    path("browse/", categories.index, name="categories"),
    path("browse/items/<int:uex_id>/", categories.items, name="items"),
    path("browse/ships/", categories.ships, name="ships"),
    path("compare/<slug:kind>/", comparing.compare, name="compare"),
    path("compare/<slug:kind>/suggest/", comparing.suggest, name="compare-suggest"),
    path("plan/", planners.first, name="plan"),
    path("plan/shop/", shopping.plan),  # Before the plain planner's page, which it adds to.
    path("plan/shop/add/", shopping.add, name="shopping-add"),
    path("plan/shop/replace/", shopping.replace, name="shopping-replace"),
    path("runs/", board.board, name="runs"),
    path("runs/flights/", flights.start, name="start-flight"),
    path("runs/flights/<int:pk>/", flights.flight, name="flight"),
    path("runs/flights/<int:pk>/news/", flights.news, name="flight-news"),
    path("runs/flights/<int:pk>/end/", flights.end, name="end-flight"),
    path("runs/log/", flights.log, name="flight-log"),
    path("runs/log.csv", flights.log_csv, name="flight-log-csv"),
    path("runs/claims/<int:pk>/end/", board.end_claim, name="end-claim"),
    path("runs/marks/", marks.mark, name="mark"),
    path("runs/marks/new/", marks.correct, name="correct"),
    path("runs/marks/<int:pk>/remove/", marks.remove_mark, name="remove-mark"),
    path("alerts/", alerts.alerts, name="alerts"),
    path("alerts/suggest/", alerts.suggest, name="suggest"),
    path("alerts/<int:pk>/remove/", alerts.remove_watch, name="remove-watch"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.change_password, name="password"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("account/sheets/", sheets.index, name="sheets"),
    path("account/sheets/<int:pk>/revoke/", sheets.revoke, name="revoke-sheet"),
    path("account/sheets/<slug:name>/", sheets.new_link, name="new-sheet"),
    path("account/sheets/<slug:name>/suggest/", sheets.suggest, name="sheet-suggest"),
    path("sheet/<slug:secret>.csv", sheet_links.sheet, name="sheet"),
    path("login/", accounts.sign_in, name="sign-in"),
    path("logout/", accounts.sign_out, name="sign-out"),
    path("join/<slug:secret>/", accounts.join, name="join"),
    path("discord/sign-in/", discord.sign_in, name="discord-sign-in"),
    path("discord/join/", discord.join, name="discord-join"),
    path("discord/link/", discord.link, name="discord-link"),
    path("discord/unlink/", discord.unlink, name="discord-unlink"),
    path("discord/return/", discord.come_back, name="discord-return"),
    path("discord/name/<slug:state>/", discord.choose_name, name="discord-name"),
    path("reset/<slug:uidb64>/<slug:token>/", accounts.ResetPassword.as_view(), name="reset"),
]
for question in QUESTIONS:
    route, name, given = f"plan/{question.name}/", f"plan-{question.name}", {"question": question}
    urlpatterns += [
        path(route, planners.plan, given, name=name),
        path(f"{route}suggest/", planners.suggest, given, name=f"{name}-suggest"),
    ]
