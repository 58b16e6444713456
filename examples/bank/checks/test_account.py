"""Each text is run on the student's Account and on the solution's, and the two must agree."""

from autograder.plugin import points


@points(1)
def test_opening(student):
    """An account holds what it was opened with"""
    student.same_as_solution("Account(500).balance()", "Account(0).balance()")


@points(1)
def test_empty(student):
    """With no amount, an account starts empty"""
    student.same_as_solution("Account().balance()")


@points(1)
def test_debt(student):
    """An account cannot be opened below 0"""
    student.same_as_solution("Account(-1).balance()")


@points(1)
def test_deposit(student):
    """A deposit adds to the balance"""
    student.same_as_solution("a = Account(5); a.deposit(3); a.balance()")


@points(1)
def test_deposits(student):
    """Deposits add up"""
    student.same_as_solution("a = Account(); a.deposit(3); a.deposit(4); a.balance()")


@points(1)
def test_bad_deposit(student):
    """A deposit must be above 0"""
    student.same_as_solution("Account(5).deposit(0)", "Account(5).deposit(-2)")


@points(1)
def test_withdrawal(student):
    """A withdrawal lowers the balance, and returns True"""
    student.same_as_solution("a = Account(9); a.withdraw(4); a.balance()", "Account(9).withdraw(4)")


@points(1)
def test_everything(student):
    """The whole balance can be withdrawn"""
    student.same_as_solution("a = Account(9); a.withdraw(9); a.balance()")


@points(1)
def test_too_much(student):
    """Withdrawing too much returns False, and changes nothing"""
    student.same_as_solution(
        "Account(9).withdraw(10)", "a = Account(9); a.withdraw(10); a.balance()"
    )


@points(1)
def test_bad_withdrawal(student):
    """A withdrawal must be above 0"""
    student.same_as_solution("Account(5).withdraw(0)", "Account(5).withdraw(-2)")


@points(1)
def test_history(student):
    """The history lists each change, oldest first"""
    student.same_as_solution(
        "Account(5).history()", "a = Account(); a.deposit(3); a.withdraw(1); a.history()"
    )


@points(1)
def test_refused(student):
    """A refused withdrawal is not in the history"""
    student.same_as_solution("a = Account(1); a.withdraw(5); a.history()")


@points(1)
def test_own_list(student):
    """Changing the returned list does not change the history"""
    student.same_as_solution("a = Account(); a.deposit(3); a.history().clear(); a.history()")


@points(1)
def test_two_accounts(student):
    """Two accounts share nothing"""
    student.same_as_solution(
        "a = Account(); b = Account(); a.deposit(3); (b.balance(), b.history())"
    )


@points(1)
def test_a_busy_day(student):
    """Many deposits and withdrawals in a row"""
    student.same_as_solution(*student.cases("days"))
