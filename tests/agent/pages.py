"""Pages that the agent's tests share."""

SECRET = "c0rrect horse&battery"

SIGN_UP = """<h1>Create an account</h1>
<form action=/welcome method=post>
<p><label>Full name <input name=name></label>
<p><label>E-mail address <input name=email type=email></label>
<p><label>Password <input name=password type=password></label>
<p><label>Country <select name=country><option>Choose<option value=fr>France<option value=pe>Peru</select></label>
<p><label>About you <textarea name=about></textarea></label>
<p><label><input type=checkbox name=terms> I accept the terms</label>
<p><button>Sign up</button>
</form>"""

COUNTER = "<button id=add onclick='total.textContent++'>Add</button><p id=total>0</p>"


def status(report):
    return report.partition("\n")[0].removeprefix("Status: ")
